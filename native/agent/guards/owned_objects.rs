//! Objects that act later for whoever made them: class loaders, pools, shutdown hooks, and adapters that run a
//! method chosen by data. None of their frames is supervised, so they get an owner when supervised code makes them.

use ares_jvm::{Object, Result};

use super::thread::count_service_thread;
use super::{Call, Hook, breakpoint};
use crate::attribution::{KnownMethod, Owned};
use crate::hooks::Outcome;
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    breakpoint(Ownership, "java/lang/ClassLoader", "<init>(Ljava/lang/Void;", own_loader),
    breakpoint(Ownership, "jdk/internal/loader/URLClassPath", "<init>([Ljava/net/URL;", own_loader),
    breakpoint(Ownership, "java/util/concurrent/ThreadPoolExecutor", "<init>(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;Ljava/util/concurrent/ThreadFactory;L", own_pool),
    breakpoint(Ownership, "java/util/concurrent/ForkJoinPool", "<init>(ILjava/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory;Ljava/lang/Thread$UncaughtExceptionHandler;ZI", own_pool),
    breakpoint(Ownership, "java/util/concurrent/ThreadPerTaskExecutor", "<init>(", own_pool).since(21),
    breakpoint(Ownership, "java/lang/Runtime", "addShutdownHook(", own_shutdown_hook),
    breakpoint(Ownership, "java/lang/reflect/Proxy", "<init>(Ljava/lang/reflect/InvocationHandler;", own_proxy),
    breakpoint(Ownership, "java/lang/invoke/MethodHandleProxies", "asInterfaceInstance(", own_target),
    breakpoint(Ownership, "java/beans/EventHandler", "<init>(", own_adapter),
    breakpoint(Ownership, "javax/management/modelmbean/RequiredModelMBean", "<init>(", own_adapter),
    breakpoint(Ownership, "javax/management/monitor/Monitor", "<init>(", own_adapter),
    breakpoint(Ownership, "javax/swing/UIDefaults$ProxyLazyValue", "<init>(", own_adapter),
    breakpoint(Ownership, "com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", "<init>|readObject(", own_adapter),
    breakpoint(Ownership, "com/sun/tools/javac/api/BasicJavacTask", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/javadoc/internal/api/JavadocTaskImpl", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/HttpClientImpl", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/MultiExchange", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$PathBodyHandler", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$FileDownloadBodyHandler", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseSubscribers$PathSubscriber", "<init>(", own_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/RequestPublishers$FilePublisher", "<init>(", own_adapter),
];

/// Gives what `object` returns to the supervised code that makes the call, if there is any.
fn own<'e>(call: &Call<'e>, sort: Owned, object: impl FnOnce() -> Result<Option<Object<'e>>>) -> Outcome {
    let Some(maker) = call.callers().maker()? else { return Ok(()) };
    let owners = &call.attribution.owners;
    Ok(object()?.map_or(Ok(()), |object| owners.set(sort, &object, owners.for_maker(maker)))?)
}

fn own_loader(call: &Call<'_>) -> Outcome {
    own(call, Owned::Loader, || call.this().map(Some))
}

fn own_adapter(call: &Call<'_>) -> Outcome {
    own(call, Owned::Adapter, || call.this().map(Some))
}

fn own_target(call: &Call<'_>) -> Outcome {
    own(call, Owned::Adapter, || call.optional(1))
}

fn own_proxy(call: &Call<'_>) -> Outcome {
    // An annotation is a proxy that everybody shares, and that calls nothing.
    if call.callers().is_within(KnownMethod::Annotation)? {
        Ok(())
    } else {
        own(call, Owned::Proxy, || call.this().map(Some))
    }
}

fn own_shutdown_hook(call: &Call<'_>) -> Outcome {
    // The JDK's own hooks are registered further in.
    if call.callers().jdk_frames()?.get(1).is_some_and(|caller| !caller.is(KnownMethod::Invocation)) {
        return Ok(());
    }
    match call.may_be_supervised()?.then(|| call.optional(0)).transpose()?.flatten() {
        // A running thread is refused as a hook, and is somebody else's.
        Some(thread) if thread.is_new_thread()? => {
            count_service_thread(call, &thread)?;
            own(call, Owned::Thread, || Ok(Some(thread)))
        }
        _ => Ok(()),
    }
}

fn own_pool(call: &Call<'_>) -> Outcome {
    let (callers, owners) = (call.callers(), &call.attribution.owners);
    let Some(maker) = callers.maker()? else { return Ok(()) };
    if callers.is_within(KnownMethod::SharedThread)? {
        return Ok(());
    }
    let owner = owners.for_maker(maker);
    let owner = if callers.is_within(KnownMethod::ServiceThread)? { owner.uncounted() } else { owner };
    Ok(owners.set(Owned::Pool, &call.this()?, owner)?)
}
