//! The methods that mean something to a stack walk: the JDK's and our own by name, and libraries' by their role.

use ares_jvm::{Class, Method, Result};

use ares_policy::roles::{Role, Roles};

use super::Author;
use super::exemptions::JdkWork;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KnownMethod {
    /// Finds or defines a class, for the loader that is its receiver.
    Loading,
    /// The same, for one of the JVM's own loaders or a Java agent.
    BuiltInLoading,
    /// Generates a class that the JDK keeps for all callers.
    Linking,
    /// Runs the bootstrap method that the class of the frame below it names.
    Bootstrap,
    /// Reads a logging library's configuration, and acts on it.
    LoggingSetUp,
    /// The same for `java.util.logging`, which does not ask the thread's loader for its settings.
    JdkLoggingSetUp,
    /// Moves a full log aside, compresses or deletes it, or opens it anew, for whoever made its receiver.
    Rolling,
    /// The same for `java.util.logging`, whose handlers keep the files that they were made with.
    Rotating,
    /// Any other method of a logging library.
    Logging,
    /// Does something for the JDK itself.
    JdkWork(JdkWork),
    /// Opens the file that a security property names, to hand out its bytes as they are.
    Entropy,
    /// Acts for whoever made its receiver.
    Adapter(Holder),
    /// A method of a dynamic proxy, which acts for whoever made it.
    Proxy,
    /// Makes the proxy that stands for an annotation.
    Annotation,
    /// Calls a method for reflection or a method handle.
    Invocation,
    /// Part of an API that opens members or raw memory.
    Opening,
    /// Part of a library that opens and calls whichever member it is given.
    ReflectionHelper,
    /// Part of an interpreter, which opens and calls what a script names.
    Interpreter(Scripts),
    /// Calls an interpreter's function, for whoever made its receiver.
    Function(Scripts),
    /// Reads a class file, to compile a script against it.
    ClassReading,
    /// Reads a script runtime's own settings.
    SettingsReading,
    /// Starts a worker for the pool that is its receiver.
    Pool,
    /// Runs a task for whoever has handed that over.
    Task,
    /// May do that. If it does not, it is part of the task around it.
    MaybeTask,
    /// Starts a thread that serves the whole JVM.
    SharedThread,
    /// Starts a thread that serves one object of the JDK, and is not counted.
    ServiceThread,
    /// Looks up a URL's host to hash or compare it, and does without if the host is unknown.
    UrlIdentity,
    /// Opens the jar that a URL names.
    JarConnection,
    /// Creates a file or folder under a random name.
    TemporaryName,
    /// Sets a system property for its library.
    OwnSetting,
    /// Gives a test a temporary folder.
    TestFolder,
    /// Does the work of a host's run. All above it is in that run's sandbox.
    Run,
    /// Does work on the host's authority.
    Privilege,
}

use KnownMethod::*;
use Scripts::*;

impl KnownMethod {
    pub(super) fn is_logging(self) -> bool {
        matches!(self, LoggingSetUp | JdkLoggingSetUp | Rolling | Logging)
    }

    /// How the interpreter runs its scripts, if this is part of one.
    pub fn interpreter(self) -> Option<Scripts> {
        match self {
            Interpreter(scripts) | Function(scripts) => Some(scripts),
            ClassReading | SettingsReading => Some(Compiled),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scripts {
    /// They become classes, and so have frames.
    Compiled,
    /// They may have none.
    Interpreted,
}

/// The object that has an adapter's owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Itself,
    /// Itself, or whoever has cloned one of its class if it is a copy.
    Original,
    /// The `HttpClient` for which it works.
    Client,
    /// Itself, which is one request, or else its `HttpClient`.
    Request,
    /// The method handle that it calls.
    Target,
}

pub const FORK_JOIN_TASK: &str = "java/util/concurrent/ForkJoinTask";
/// The methods in which one of its subclasses does its work.
pub const TASK_METHODS: [&str; 2] = ["compute", "exec"];

/// Whether the JDK's subclass of that internal name is one of many that call a given function, and have no row each.
pub fn is_bulk_task(class: &str) -> bool {
    const OUTER: [&str; 5] = [
        "java/util/concurrent/ForkJoinPool",
        "java/util/stream/GathererOp",
        "java/util/concurrent/ConcurrentHashMap",
        "java/util/ArrayPrefixHelpers",
        "java/util/ArraysParallelSortHelpers",
    ];
    class.split_once('$').is_some_and(|(outer, _)| OUTER.contains(&outer))
}

/// How the names of the classes start that `MethodHandleProxies` makes.
pub const HANDLE_PROXIES: &str = "jdk/MHProxy";

const TRUSTED_LOADER: u8 = 1;
const PROXY: u8 = 2;
const INJECTED_INVOKER: u8 = 3;
const LIBRARYS_TASK: u8 = 4;

/// An internal class name, or its start and `*`; method names joined by `|`, or `*`; the meaning. The first match holds.
#[rustfmt::skip]
const ROWS: &[(&str, &str, KnownMethod)] = &[
    // These four are found by what a class is, not by its name.
    ("", "", Loading),
    ("", "", Proxy),
    ("", "", Invocation),
    ("", "", Task),

    ("jdk/internal/loader/BuiltinClassLoader", "loadClass|loadClassOrNull|findClass|findClassOnClassPathOrNull|findClassInModuleOrNull|defineClass", BuiltInLoading),
    ("jdk/internal/module/ModuleReferences$JarModuleReader", "<init>", BuiltInLoading),
    ("sun/instrument/InstrumentationImpl", "transform", BuiltInLoading),
    ("jdk/internal/loader/URLClassPath", "getLoader", Loading),
    ("jdk/internal/loader/Loader", "loadClass|findClass", Loading),
    ("java/net/URLClassLoader", "findClass", Loading),

    ("java/lang/invoke/MethodHandleNatives", "linkCallSite|linkDynamicConstant", Bootstrap),
    ("java/lang/invoke/MethodHandleNatives", "linkMethod|linkMethodHandleConstant", Linking),
    ("java/lang/invoke/MethodHandleImpl$BindCaller*", "*", Linking),
    ("java/lang/invoke/MethodHandleProxies", "newProxy|newProxyClass", Linking),
    ("java/lang/reflect/Proxy$ProxyBuilder", "*", Linking),
    ("jdk/internal/reflect/ClassDefiner*", "*", Linking),
    ("sun/reflect/misc/MethodUtil", "getTrampolineClass|loadClass|findClass", Linking),

    ("java/util/logging/LogManager", "readPrimordialConfiguration|initializeGlobalHandlers|loadLoggerHandlers", JdkLoggingSetUp),
    ("java/util/logging/FileHandler", "rotate", Rotating),

    ("sun/security/provider/FileInputStreamPool", "getInputStream", Entropy),
    ("java/util/ServiceLoader$LazyClassPathLookupIterator", "parse", JdkWork(JdkWork::Services)),
    ("java/net/InetAddress", "getLocalHost|getHostFromNameService", JdkWork(JdkWork::OwnName)),
    ("java/net/InetAddress$HostsFile*", "*", JdkWork(JdkWork::Configuration)),
    ("jdk/internal/platform/*", "*", JdkWork(JdkWork::Configuration)),
    ("com/sun/management/internal/OperatingSystemImpl*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/net/dns/*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/nio/fs/MimeTypesFileTypeDetector*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/nio/fs/LinuxFileStore*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/security/ssl/TrustStoreManager*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/security/ssl/SSLContextImpl*", "*", JdkWork(JdkWork::Configuration)),
    ("java/awt/Toolkit*", "*", JdkWork(JdkWork::Configuration)),
    ("sun/nio/fs/UnixPath", "openForAttributeAccess", JdkWork(JdkWork::Attributes)),
    ("sun/nio/fs/UnixFileAttributeViews$Posix", "setMode", JdkWork(JdkWork::Attributes)),
    ("sun/nio/fs/LinuxDosFileAttributeView", "readAttributes|updateDosAttribute", JdkWork(JdkWork::Attributes)),
    ("sun/nio/ch/DatagramChannelImpl", "repairSocket", JdkWork(JdkWork::Rebinding)),
    ("sun/nio/ch/DatagramChannelImpl", "connect", JdkWork(JdkWork::Flushing)),
    ("sun/font/*", "*", JdkWork(JdkWork::Fonts)),
    ("java/awt/Font", "createFont0", JdkWork(JdkWork::Fonts)),
    ("sun/awt/FontConfiguration*", "*", JdkWork(JdkWork::Fonts)),
    ("javax/imageio/stream/FileCache*", "*", JdkWork(JdkWork::ImageCache)),
    ("com/sun/imageio/stream/*", "*", JdkWork(JdkWork::ImageCache)),

    ("java/beans/EventHandler", "invoke", Adapter(Holder::Itself)),
    ("java/beans/Statement", "invoke", Adapter(Holder::Itself)),
    ("javax/management/modelmbean/RequiredModelMBean", "invoke", Adapter(Holder::Itself)),
    ("javax/management/monitor/Monitor", "monitor", Adapter(Holder::Itself)),
    ("javax/swing/UIDefaults$ProxyLazyValue", "createValue", Adapter(Holder::Itself)),
    ("com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", "defineTransletClasses", Adapter(Holder::Itself)),
    ("com/sun/tools/javac/api/JavacTaskImpl", "call", Adapter(Holder::Itself)),
    ("jdk/javadoc/internal/api/JavadocTaskImpl", "call", Adapter(Holder::Itself)),
    ("jdk/internal/net/http/ResponseBodyHandlers$PathBodyHandler", "apply", Adapter(Holder::Itself)),
    ("jdk/internal/net/http/ResponseBodyHandlers$FileDownloadBodyHandler", "apply", Adapter(Holder::Itself)),
    ("jdk/internal/net/http/ResponseSubscribers$PathSubscriber", "onSubscribe", Adapter(Holder::Itself)),
    ("jdk/internal/net/http/RequestPublishers$FilePublisher", "subscribe", Adapter(Holder::Itself)),
    ("jdk/internal/net/http/Exchange", "establishExchange", Adapter(Holder::Client)),
    ("jdk/internal/net/http/MultiExchange", "responseAsyncImpl", Adapter(Holder::Request)),
    ("jdk/internal/net/http/PlainHttpConnection", "connectAsync", Adapter(Holder::Client)),
    ("jdk/MHProxy*", "*", Adapter(Holder::Target)),
    ("sun/reflect/annotation/AnnotationParser", "annotationForMap", Annotation),

    ("jdk/internal/reflect/Reflection", "*", Opening),
    ("jdk/internal/reflect/ReflectionFactory", "*", Opening),
    ("jdk/internal/reflect/*", "invoke|invoke0|invokeImpl|newInstance|newInstance0", Invocation),
    ("java/lang/reflect/Method", "invoke", Invocation),
    ("java/lang/invoke/LambdaForm*", "*", Invocation),
    ("java/lang/invoke/DirectMethodHandle$Holder", "*", Invocation),
    ("java/lang/invoke/DelegatingMethodHandle$Holder", "*", Invocation),
    ("java/lang/invoke/Invokers$Holder", "*", Invocation),
    ("java/lang/invoke/MethodHandle", "invokeWithArguments", Invocation),
    ("java/lang/reflect/*", "setAccessible|trySetAccessible|checkCanSetAccessible", Opening),
    ("sun/misc/Unsafe", "*", Opening),
    ("sun/reflect/ReflectionFactory", "*", Opening),

    ("java/util/concurrent/ThreadPoolExecutor", "runWorker", Task),
    ("java/util/concurrent/ForkJoinTask$*", "exec", Task),
    ("java/util/concurrent/CompletableFuture$Async*", "run", Task),
    ("java/util/concurrent/CompletableFuture$*", "tryFire", Task),
    ("java/util/stream/*", "compute", Task),
    ("java/awt/event/InvocationEvent", "dispatch", Task),
    ("java/util/TimerThread", "mainLoop", Task),
    ("javax/swing/Timer", "fireActionPerformed", Task),
    ("java/util/concurrent/SubmissionPublisher$ConsumerTask", "exec|run", Task),
    ("java/util/concurrent/ThreadPerTaskExecutor$TaskRunner", "run", Task),
    ("java/util/concurrent/ThreadPerTaskExecutor$ThreadBoundFuture", "run", Task),
    ("java/util/concurrent/FutureTask", "run", MaybeTask),

    ("java/util/concurrent/ThreadPoolExecutor", "addWorker", Pool),
    ("java/util/concurrent/ForkJoinPool", "createWorker", Pool),
    ("java/util/concurrent/ThreadPerTaskExecutor", "start", Pool),
    ("java/util/concurrent/ForkJoinPool", "startDelayScheduler", SharedThread),
    ("java/util/concurrent/CompletableFuture$ThreadPerTaskExecutor", "execute", SharedThread),
    ("java/util/concurrent/SubmissionPublisher$ThreadPerTaskExecutor", "execute", SharedThread),
    ("java/lang/VirtualThread", "submitRunContinuation|lazySubmitRunContinuation|externalSubmitRunContinuation|externalSubmitRunContinuationOrThrow", SharedThread),
    ("java/lang/ApplicationShutdownHooks", "runHooks", SharedThread),
    ("java/lang/ProcessHandleImpl", "completion", SharedThread),
    ("java/lang/ref/Finalizer*", "*", SharedThread),
    ("sun/nio/ch/ThreadPool", "createDefault", SharedThread),
    ("sun/nio/ch/LinuxAsynchronousChannelProvider", "defaultEventPort", SharedThread),
    ("sun/net/www/http/KeepAlive*", "*", SharedThread),
    ("sun/awt/AWTAutoShutdown*", "*", SharedThread),
    ("java/awt/EventQueue", "initDispatchThread", SharedThread),
    ("javax/swing/TimerQueue*", "*", SharedThread),
    ("jdk/internal/net/http/HttpClientImpl", "<init>|start", ServiceThread),
    ("sun/awt/image/ImageFetcher*", "*", ServiceThread),
    ("sun/nio/fs/AbstractPoller*", "*", ServiceThread),

    ("java/net/URL", "getHostAddress", UrlIdentity),
    ("sun/net/www/protocol/jar/JarURLConnection", "connect", JarConnection),

    ("java/io/File", "createTempFile", TemporaryName),
    ("java/nio/file/TempFileHelper", "create", TemporaryName),

    ("io/github/aresagent/host/Run", "within", Run),
    ("io/github/aresagent/host/Host", "privileged", Privilege),
    ("io/github/aresagent/internal/runs/Callbacks", "changing", Privilege),
];

/// What the roles of libraries' methods mean. Their rows follow the others.
#[rustfmt::skip]
const BY_ROLE: &[(Role, KnownMethod)] = &[
    (Role::LoggingSetUp, LoggingSetUp), (Role::Rolling, Rolling), (Role::Logging, Logging),
    (Role::ReflectionHelper, ReflectionHelper), (Role::TestFolder, TestFolder),
    (Role::Pool, Pool), (Role::RunsTask, Task), (Role::SharedThreads, SharedThread), (Role::SetsOwnProperty, OwnSetting),
    (Role::Interpreter, Interpreter(Interpreted)), (Role::CallsInterpretedFunction, Function(Interpreted)),
    (Role::ScriptRuntime, Interpreter(Compiled)), (Role::CallsCompiledFunction, Function(Compiled)),
    (Role::ReadsClasses, ClassReading), (Role::ReadsSettings, SettingsReading),
];

const _: () = assert!(ROWS.len() + BY_ROLE.len() <= u8::MAX as usize, "a `FrameInfo` keeps its row in one byte");

pub fn at(row: u8) -> Option<KnownMethod> {
    let index = usize::from(row).checked_sub(1)?;
    ROWS.get(index).map(|row| row.2).or_else(|| Some(BY_ROLE.get(index - ROWS.len())?.1))
}

/// The class and name of each method that must call `Callers::note_entry`.
#[cfg(test)]
pub fn methods_that_note_their_receiver() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = ROWS.iter().filter(|(class, _, known)| {
        !class.is_empty()
            && matches!(known, Loading | Pool | Adapter(Holder::Itself | Holder::Client | Holder::Request))
    });
    rows.flat_map(|(class, names, _)| names.split('|').map(|name| (*class, name)))
}

/// The row that lists a method, counted from 1. A name means something only in the right author's class.
pub fn row_by_name(roles: &Roles, class: &str, author: Author, name: &str) -> Option<u8> {
    let is_match = |(classes, methods, known): &(&str, &str, KnownMethod)| {
        classes.strip_suffix('*').map_or(*classes == class, |start| class.starts_with(start))
            && (*methods == "*" || methods.split('|').any(|listed| listed == name))
            && (author == Author::Jdk || matches!(known, Adapter(Holder::Target) | Run | Privilege))
    };
    let by_role = || {
        let class = class.replace('/', ".");
        let found = roles.of_method(&class, name).find_map(|role| BY_ROLE.iter().position(|it| it.0 == role));
        found.map(|index| ROWS.len() + index)
    };
    u8::try_from(ROWS.iter().position(is_match).or_else(|| (author != Author::Jdk).then(by_role)?)? + 1).ok()
}

/// Whether a trusted class of this binary name is part of an interpreter.
pub fn is_interpreters(roles: &Roles, class: &str) -> bool {
    roles.of_method(class, "").any(|role| matches!(role, Role::Interpreter | Role::ScriptRuntime))
}

/// The row of a method, counted from 1, or 0.
pub fn row(roles: &Roles, class: &Class<'_>, author: Author, method: Method, name: &str) -> Result<u8> {
    if author.is_supervised() {
        return Ok(0);
    }
    let class_name = class.internal_name()?;
    let row = match row_by_name(roles, &class_name, author, name) {
        // This overload runs for each entry at each search, and leaves the opening to the other.
        Some(_)
            if name == "getLoader"
                && class_name.ends_with("/URLClassPath")
                && method.descriptor()?.0.starts_with("(I)") =>
        {
            0
        }
        Some(row) => row,
        None if author != Author::Jdk
            && matches!(name, "loadClass" | "findClass")
            && class.extends("java/lang/ClassLoader")? =>
        {
            TRUSTED_LOADER
        }
        None if (author != Author::Jdk || is_bulk_task(&class_name))
            && TASK_METHODS.contains(&name)
            && class.extends(FORK_JOIN_TASK)? =>
        {
            LIBRARYS_TASK
        }
        None if class_name.contains("$Proxy") && class.extends("java/lang/reflect/Proxy")? => PROXY,
        None if class_name.contains("$$InjectedInvoker") => INJECTED_INVOKER,
        None => 0,
    };
    let needs_receiver = matches!(at(row), Some(Loading | Adapter(_) | Proxy | Pool | Rolling | Function(_)));
    Ok(if needs_receiver && (name == "<init>" || method.is_static()?) { 0 } else { row })
}
