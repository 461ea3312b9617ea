//! Objects that act later for whoever made them: class loaders, pools, shutdown hooks, and adapters that run a
//! method chosen by data. None of their frames is supervised, so they are marked when supervised code makes them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::marks::{self, Mark};
use super::{Landmark, Role, jdk_frames, maker};
use crate::hooks::{Call, Hook, Outcome, breakpoint};
use crate::jvmti::{Frame, Object, Result, Stack};
use crate::state::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    breakpoint(Ownership, "java/lang/ClassLoader", "<init>(Ljava/lang/Void;", mark_loader),
    breakpoint(Ownership, "jdk/internal/loader/URLClassPath", "<init>([Ljava/net/URL;", mark_loader),
    breakpoint(Ownership, "java/util/concurrent/ThreadPoolExecutor", "<init>(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;Ljava/util/concurrent/ThreadFactory;L", mark_pool),
    breakpoint(Ownership, "java/util/concurrent/ForkJoinPool", "<init>(ILjava/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory;Ljava/lang/Thread$UncaughtExceptionHandler;ZI", mark_pool),
    breakpoint(Ownership, "java/util/concurrent/ThreadPerTaskExecutor", "<init>(", mark_pool).since(21),
    breakpoint(Ownership, "java/lang/Runtime", "addShutdownHook(", mark_shutdown_hook),
    breakpoint(Ownership, "java/lang/reflect/Proxy", "<init>(Ljava/lang/reflect/InvocationHandler;", mark_proxy),
    breakpoint(Ownership, "java/lang/invoke/MethodHandleProxies", "asInterfaceInstance(", mark_target),
    breakpoint(Ownership, "java/beans/EventHandler", "<init>(", mark_adapter),
    breakpoint(Ownership, "javax/management/modelmbean/RequiredModelMBean", "<init>(", mark_adapter),
    breakpoint(Ownership, "javax/management/monitor/Monitor", "<init>(", mark_adapter),
    breakpoint(Ownership, "javax/swing/UIDefaults$ProxyLazyValue", "<init>(", mark_adapter),
    breakpoint(Ownership, "com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", "<init>|readObject(", mark_adapter),
    breakpoint(Ownership, "com/sun/tools/javac/api/BasicJavacTask", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/javadoc/internal/api/JavadocTaskImpl", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/HttpClientImpl", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/MultiExchange", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$PathBodyHandler", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$FileDownloadBodyHandler", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/ResponseSubscribers$PathSubscriber", "<init>(", mark_adapter),
    breakpoint(Ownership, "jdk/internal/net/http/RequestPublishers$FilePublisher", "<init>(", mark_adapter),
];

/// Reading a frame's receiver is dear, and needless while nothing of its sort is marked.
static HAS_LOADER: AtomicBool = AtomicBool::new(false);
static HAS_PROXY: AtomicBool = AtomicBool::new(false);
static HAS_ADAPTER: AtomicBool = AtomicBool::new(false);

/// Where a frame's receiver has its mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    Itself,
    /// On the `HttpClient` for which it works.
    Client,
    /// On itself, which is one request, or else on its `HttpClient`.
    Request,
    /// On the method handle that it calls.
    Target,
}

/// The mark of the object for which a frame works.
pub fn mark_of(stack: &Stack<'_>, frame: Frame, role: Role) -> Result<Option<Mark>> {
    let (has_any, carrier) = match role.landmark() {
        Some(Landmark::Loading) => (&HAS_LOADER, Carrier::Itself),
        Some(Landmark::Proxy) => (&HAS_PROXY, Carrier::Itself),
        Some(Landmark::Carrier(carrier)) => (&HAS_ADAPTER, carrier),
        _ => return Ok(None),
    };
    if !has_any.load(Ordering::Acquire) {
        return Ok(None);
    }
    let receiver = stack.receiver(frame.depth)?;
    let marked = match carrier {
        Carrier::Itself => Some(receiver),
        Carrier::Request if marks::of(&receiver)?.is_some() => Some(receiver),
        Carrier::Request | Carrier::Client => receiver.field("client")?,
        Carrier::Target => receiver.field("target")?,
    };
    marked.map_or(Ok(None), |object| marks::of(&object))
}

/// Marks what `object` gives, if the call is supervised.
fn mark<'e>(call: &Call<'e>, has_any: &AtomicBool, object: impl FnOnce() -> Result<Option<Object<'e>>>) -> Outcome {
    let Some(origin) = maker(&call.stack)? else { return Ok(()) };
    has_any.store(true, Ordering::Release);
    Ok(object()?.map_or(Ok(()), |object| marks::set(&object, Mark::new(origin)))?)
}

fn mark_loader(call: &Call<'_>) -> Outcome {
    mark(call, &HAS_LOADER, || call.this().map(Some))
}

fn mark_adapter(call: &Call<'_>) -> Outcome {
    mark(call, &HAS_ADAPTER, || call.this().map(Some))
}

fn mark_target(call: &Call<'_>) -> Outcome {
    mark(call, &HAS_ADAPTER, || call.optional(1))
}

fn mark_proxy(call: &Call<'_>) -> Outcome {
    // An annotation is a proxy that everybody shares, and that calls nothing.
    let is_annotation = |frame: &(Frame, Role)| frame.1.landmark() == Some(Landmark::Annotation);
    if jdk_frames(&call.stack)?.iter().any(is_annotation) {
        Ok(())
    } else {
        mark(call, &HAS_PROXY, || call.this().map(Some))
    }
}

fn mark_shutdown_hook(call: &Call<'_>) -> Outcome {
    // The JDK's own hooks are registered further in.
    let is_for_jdk =
        jdk_frames(&call.stack)?.get(1).is_some_and(|(_, role)| role.landmark() != Some(Landmark::Invocation));
    match (maker(&call.stack)?, is_for_jdk) {
        (Some(origin), false) => match call.optional(0)? {
            // A running thread is refused as a hook, and is somebody else's.
            Some(thread) if thread.is_new_thread()? => Ok(marks::set_on_thread(&thread, Mark::new(origin))?),
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn mark_pool(call: &Call<'_>) -> Outcome {
    let Some(origin) = maker(&call.stack)? else { return Ok(()) };
    let is_made_by = |landmark| {
        Ok::<_, crate::jvmti::Error>(jdk_frames(&call.stack)?.iter().any(|(_, role)| role.landmark() == Some(landmark)))
    };
    if is_made_by(Landmark::SharedThread)? {
        return Ok(());
    }
    let mark = Mark::new(origin);
    Ok(marks::set_on_pool(&call.this()?, if is_made_by(Landmark::ServiceThread)? { mark.uncounted() } else { mark })?)
}
