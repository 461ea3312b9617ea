//! The native methods of the JDK's file, network, process, thread and library classes that need no gate, and why.

/// A native method in a class whose internal name starts like this is gated, listed below, or denied to supervised code.
const WATCHED: &[&str] = &[
    "java/io/",
    "java/lang/ClassLoader",
    "java/lang/Process",
    "java/lang/Runtime",
    "java/lang/Shutdown",
    "java/lang/Thread",
    "java/lang/VirtualThread",
    "java/net/",
    "java/nio/",
    "java/util/prefs/",
    "jdk/internal/loader/",
    "jdk/internal/misc/Signal",
    "jdk/net/",
    "sun/instrument/",
    "sun/net/",
    "sun/nio/",
    "sun/tools/attach/",
];

const SET_UP: &str = "sets the class up, or tells a constant of the platform";
const OPEN_FILE: &str = "works on a file that a gated call opened, within the rights that it was opened with";
const OPEN_SOCKET: &str = "works on a socket that a gated call connected or bound";
const IDLE_SOCKET: &str = "makes, configures or closes a socket, which reaches nobody before a gated call";
const METADATA: &str = "tells whether a file exists, or its size, times or real path, which is not guarded";
const MACHINE: &str = "tells a fact about this machine or process";
const WAKE_UP: &str = "waits for or wakes a thread of this process";
const OWN_THREADS: &str = "works on a thread that is running already";
const JVM: &str = "asks the JVM about its own state";
const AFTER_LOAD: &str = "works on a library that a gated call loaded";
const SEEN_AT_LOAD: &str = "gives a class whose author is settled in the ClassLoad event";
const INHERITED: &str = "works on the channel that the process was started with";
const AFTER_ATTACH: &str = "works on a connection that a gated call made";

/// Class, reason, and the methods' names on JDK 17, 21 or 25, and for `VirtualThread` on 26.
#[rustfmt::skip]
const HARMLESS: &[(&str, &str, &str)] = &[
    ("java/io/Console", MACHINE, "echo encoding istty ttyStatus"),
    ("java/io/FileCleanable", OPEN_FILE, "cleanupClose0"),
    ("java/io/FileDescriptor", OPEN_FILE, "close0 getAppend getHandle sync sync0"),
    ("java/io/FileInputStream", OPEN_FILE, "isRegularFile0 length0 position0"),
    ("java/io/ObjectStreamClass", JVM, "hasStaticInitializer"),
    ("java/io/RandomAccessFile", OPEN_FILE, "getFilePointer length length0 read0 readBytes readBytes0 seek0 setLength setLength0 write0 writeBytes writeBytes0"),
    ("java/io/UnixFileSystem", METADATA, "canonicalize0 getLastModifiedTime getLastModifiedTime0 getLength getLength0 getNameMax0 getSpace getSpace0"),
    ("java/lang/ClassLoader", SEEN_AT_LOAD, "findBootstrapClass findLoadedClass0"),
    ("java/lang/ClassLoader", JVM, "retrieveDirectives"),
    ("java/lang/ProcessEnvironment", MACHINE, "environ"),
    ("java/lang/ProcessHandleImpl", MACHINE, "getCurrentPid0 getProcessPids0 isAlive0 parent0"),
    ("java/lang/ProcessHandleImpl$Info", MACHINE, "info0"),
    ("java/lang/Runtime", JVM, "availableProcessors freeMemory gc maxMemory totalMemory"),
    ("java/lang/Shutdown", JVM, "beforeHalt"),
    ("java/lang/Thread", OWN_THREADS, "clearInterruptEvent currentCarrierThread currentThread dumpThreads ensureMaterializedForStackWalk findScopedValueBindings getAllThreads getNextThreadIdOffset getStackTrace0 getThreads holdsLock interrupt0 isAlive resume0 scopedValueCache setCurrentThread setNativeName setPriority0 setScopedValueCache sleep sleep0 sleepNanos0 yield yield0"),
    ("java/lang/VirtualThread", OWN_THREADS, "endFirstTransition endTransition notifyJvmtiDisableSuspend notifyJvmtiEnd notifyJvmtiHideFrames notifyJvmtiMount notifyJvmtiStart notifyJvmtiUnmount postPinnedEvent startFinalTransition startTransition takeVirtualThreadListToUnblock"),
    ("java/net/AbstractPlainDatagramSocketImpl", SET_UP, "isReusePortAvailable0"),
    ("java/net/AbstractPlainSocketImpl", SET_UP, "isReusePortAvailable0"),
    ("java/net/Inet4AddressImpl", MACHINE, "getLocalHostName"),
    ("java/net/Inet6AddressImpl", MACHINE, "getLocalHostName"),
    ("java/net/InetAddress", SET_UP, "isIPv4Available isIPv6Supported"),
    ("java/net/InetAddressImplFactory", SET_UP, "isIPv6Supported"),
    ("java/net/NetworkInterface", MACHINE, "boundInetAddress0 getAll getByIndex0 getByInetAddress0 getByName0 getMTU0 getMacAddr0 isLoopback0 isP2P0 isUp0 supportsMulticast0"),
    ("java/net/PlainDatagramSocketImpl", IDLE_SOCKET, "datagramSocketClose datagramSocketCreate disconnect0 getTTL getTimeToLive leave setTTL setTimeToLive socketGetOption socketSetOption0"),
    ("java/net/PlainDatagramSocketImpl", OPEN_SOCKET, "dataAvailable peek"),
    ("java/net/PlainSocketImpl", IDLE_SOCKET, "initProto socketClose0 socketCreate socketGetOption socketSetOption0"),
    ("java/net/PlainSocketImpl", OPEN_SOCKET, "socketAccept socketAvailable socketShutdown"),
    ("java/net/SocketCleanable", IDLE_SOCKET, "cleanupClose0"),
    ("java/nio/MappedMemoryUtils", OPEN_FILE, "force0 isLoaded0 load0 unload0"),
    ("java/util/prefs/FileSystemPreferences", OPEN_FILE, "unlockFile0"),
    ("jdk/internal/loader/BootLoader", JVM, "getSystemPackageLocation getSystemPackageNames setBootLoaderUnnamedModule0"),
    ("jdk/internal/loader/NativeLibraries", AFTER_LOAD, "findBuiltinLib findEntry0 unload"),
    ("jdk/internal/loader/NativeLibrary", AFTER_LOAD, "findEntry0"),
    ("jdk/internal/loader/RawNativeLibraries", AFTER_LOAD, "unload0"),
    ("jdk/internal/misc/Signal", SET_UP, "findSignal0"),
    ("jdk/net/LinuxSocketOptions", IDLE_SOCKET, "getIncomingNapiId0 getIpDontFragment0 getQuickAck0 getSoPeerCred0 getTcpKeepAliveIntvl0 getTcpKeepAliveProbes0 getTcpKeepAliveTime0 getTcpkeepAliveProbes0 incomingNapiIdSupported0 keepAliveOptionsSupported0 quickAckSupported0 setIpDontFragment0 setQuickAck0 setTcpKeepAliveIntvl0 setTcpKeepAliveProbes0 setTcpKeepAliveTime0 setTcpkeepAliveProbes0"),
    ("sun/instrument/InstrumentationImpl", JVM, "getAllLoadedClasses0 getInitiatedClasses0 getObjectSize0 isModifiableClass0 isRetransformClassesSupported0 jarFile"),
    ("sun/net/PortConfig", MACHINE, "getLower0 getUpper0"),
    ("sun/net/dns/ResolverConfigurationImpl", MACHINE, "fallbackDomain0"),
    ("sun/net/sdp/SdpSupport", IDLE_SOCKET, "convert0 create0"),
    ("sun/net/spi/DefaultProxySelector", MACHINE, "getSystemProxies"),
    ("sun/nio/ch/DatagramChannelImpl", IDLE_SOCKET, "disconnect0"),
    ("sun/nio/ch/DatagramDispatcher", IDLE_SOCKET, "dup0"),
    ("sun/nio/ch/EPoll", WAKE_UP, "create ctl dataOffset eventSize eventsOffset"),
    ("sun/nio/ch/EventFD", WAKE_UP, "eventfd0 set0"),
    ("sun/nio/ch/FileChannelImpl", OPEN_FILE, "map0 maxDirectTransferSize0 unmap0"),
    ("sun/nio/ch/FileDispatcherImpl", OPEN_FILE, "canTransferToFromOverlappedMap0 closeIntFD dup0 force0 lock0 preClose0 pread0 pwrite0 readv0 release0 seek0 setDirect0 size0 transferFrom0 truncate0"),
    ("sun/nio/ch/IOUtil", WAKE_UP, "configureBlocking drain drain1 makePipe write1"),
    ("sun/nio/ch/IOUtil", SET_UP, "fdLimit fdVal iovMax randomBytes setfdVal writevMax"),
    ("sun/nio/ch/InheritedChannel", INHERITED, "addressFamily close0 dup dup2 inetPeerAddress0 isConnected open0 peerPort0 soType0 unixPeerAddress0"),
    ("sun/nio/ch/NativeSocketAddress", SET_UP, "AFINET AFINET6 offsetFamily offsetSin4Addr offsetSin4Port offsetSin6Addr offsetSin6FlowInfo offsetSin6Port offsetSin6ScopeId sizeofFamily sizeofSockAddr4 sizeofSockAddr6"),
    ("sun/nio/ch/NativeThread", WAKE_UP, "current current0 signal signal0 supportPendingSignals0"),
    ("sun/nio/ch/Net", SET_UP, "canIPv6SocketJoinIPv4Group0 canJoin6WithIPv4Group0 canUseIPv6OptionsWithIPv4LocalAddress0 isExclusiveBindAvailable isIPv6Available0 isReusePortAvailable0 pollconnValue pollerrValue pollhupValue pollinValue pollnvalValue polloutValue shouldSetBothIPv4AndIPv6Options0 shouldShutdownWriteBeforeClose0"),
    ("sun/nio/ch/Net", IDLE_SOCKET, "getIntOption0 getInterface4 getInterface6 setIntOption0 setInterface4 setInterface6"),
    ("sun/nio/ch/Net", OPEN_SOCKET, "available blockOrUnblock4 blockOrUnblock6 discardOOB localInetAddress localPort pollConnect remoteInetAddress remotePort shutdown"),
    ("sun/nio/ch/PollSelectorImpl", WAKE_UP, "poll"),
    ("sun/nio/ch/UnixAsynchronousSocketChannelImpl", OPEN_SOCKET, "checkConnect"),
    ("sun/nio/ch/UnixDispatcher", IDLE_SOCKET, "preClose0"),
    ("sun/nio/ch/UnixDomainSockets", OPEN_SOCKET, "localAddress0"),
    ("sun/nio/ch/UnixFileDispatcherImpl", OPEN_FILE, "allocationGranularity0 available0 closeIntFD force0 isOther0 lock0 map0 pread0 pwrite0 readv0 release0 seek0 setDirect0 size0 truncate0 unmap0 writev0"),
    ("sun/nio/ch/sctp/SctpNet", IDLE_SOCKET, "close0 getInitMsgOption0 getIntOption0 preClose0 setInitMsgOption0 setIntOption0 socket0"),
    ("sun/nio/ch/sctp/SctpNet", OPEN_SOCKET, "branch0 getLocalAddresses0 getPrimAddrOption0 getRemoteAddresses0 setPeerPrimAddrOption0 setPrimAddrOption0 shutdown0"),
    ("sun/nio/fs/LinuxNativeDispatcher", OPEN_FILE, "directCopy0 posix_fadvise"),
    ("sun/nio/fs/LinuxNativeDispatcher", MACHINE, "endmntent getmntent0 setmntent0"),
    ("sun/nio/fs/LinuxWatchService", WAKE_UP, "configureBlocking eventOffsets eventSize inotifyInit inotifyRmWatch poll socketpair"),
    ("sun/nio/fs/UnixCopyFile", OPEN_FILE, "transfer"),
    ("sun/nio/fs/UnixFileSystem", OPEN_FILE, "bufferedCopy0"),
    ("sun/nio/fs/UnixNativeDispatcher", METADATA, "exists0 fstat fstat0 fstatat0 lstat0 readlink0 realpath0 stat0 stat1 statvfs0"),
    ("sun/nio/fs/UnixNativeDispatcher", OPEN_FILE, "close0 closedir dup fdopendir getlinelen read read0 readdir readdir0 rewind write write0"),
    ("sun/nio/fs/UnixNativeDispatcher", MACHINE, "fchmodatNoFollowSupported0 getcwd getgrgid getgrnam0 getpwnam0 getpwuid strerror"),
    ("sun/tools/attach/VirtualMachineImpl", AFTER_ATTACH, "checkPermissions close read socket write"),
];

pub fn is_watched(class: &str) -> bool {
    WATCHED.iter().any(|start| class.starts_with(start))
}

/// Why a watched native method needs no gate, if it does not.
pub fn reason(class: &str, method: &str) -> Option<&'static str> {
    if matches!(method, "init" | "init0" | "initIDs" | "initNative" | "registerNatives") {
        return Some(SET_UP);
    }
    let is_listed = |(listed, _, methods): &&(&str, &str, &str)| {
        *listed == class && methods.split(' ').any(|listed| listed == method)
    };
    HARMLESS.iter().find(is_listed).map(|(_, reason, _)| *reason)
}
