//! Objects that act later for whoever made them: class loaders, pools, shutdown hooks, and adapters that run a
//! method chosen by data. None of their frames is supervised, so they get an owner when supervised code makes them.

use std::ffi::CStr;

use ares_jvm::{Object, Result};

use super::receivers::expect_owned;
use super::thread::{count_service_thread, thread_owner};
use super::{Call, Hook, patch};
use crate::attribution::{Bound, KnownMethod, Owned, Owner};
use crate::hooks::Outcome;
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "java/lang/ClassLoader", "<init>(Ljava/lang/Void;", own_loader),
    patch(Ownership, "jdk/internal/loader/URLClassPath", "<init>([Ljava/net/URL;", own_loader),
    patch(Ownership, "java/util/concurrent/ThreadPoolExecutor", "<init>(IIJLjava/util/concurrent/TimeUnit;Ljava/util/concurrent/BlockingQueue;Ljava/util/concurrent/ThreadFactory;L", own_pool),
    patch(Ownership, "java/util/concurrent/ForkJoinPool", "<init>(ILjava/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory;Ljava/lang/Thread$UncaughtExceptionHandler;ZI", own_pool),
    patch(Ownership, "java/util/concurrent/ThreadPerTaskExecutor", "<init>(", own_pool).since(21),
    patch(Ownership, "java/lang/Runtime", "addShutdownHook(", own_shutdown_hook),
    patch(Ownership, "java/lang/Runtime", "removeShutdownHook(", discount_shutdown_hook),
    patch(Ownership, "java/lang/reflect/Proxy", "<init>(Ljava/lang/reflect/InvocationHandler;", own_proxy),
    patch(Ownership, "java/lang/invoke/MethodHandleProxies", "asInterfaceInstance(", own_target),
    patch(Ownership, "java/beans/EventHandler", "<init>(", own_adapter),
    patch(Ownership, "java/beans/Statement", "<init>(", own_adapter),
    patch(Ownership, "javax/management/modelmbean/RequiredModelMBean", "<init>(", own_adapter),
    patch(Ownership, "javax/management/monitor/Monitor", "<init>(", own_adapter),
    patch(Ownership, "javax/swing/UIDefaults$ProxyLazyValue", "<init>(", own_adapter),
    patch(Ownership, "com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", "<init>|readObject(", own_adapter),
    patch(Ownership, "com/sun/tools/javac/api/BasicJavacTask", "<init>(", own_adapter),
    patch(Ownership, "jdk/javadoc/internal/api/JavadocTaskImpl", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/HttpClientImpl", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/MultiExchange", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$PathBodyHandler", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$FileDownloadBodyHandler", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/ResponseSubscribers$PathSubscriber", "<init>(", own_adapter),
    patch(Ownership, "jdk/internal/net/http/RequestPublishers$FilePublisher", "<init>(", own_adapter),
];

/// Gives what `object` returns to the supervised code that makes the call, if there is any. Returns that owner.
fn own<'e>(call: &Call<'e>, sort: Owned, object: impl FnOnce() -> Result<Option<Object<'e>>>) -> Result<Option<Owner>> {
    let Some(maker) = call.callers().maker()? else { return Ok(None) };
    let owners = &call.attribution.owners;
    let owner = owners.for_maker(maker);
    object()?.map(|object| owners.set(sort, &object, owner).map(|()| owner)).transpose()
}

/// For an object whose methods may have no patch that names their receiver.
pub fn own_instance(call: &Call<'_>, sort: Owned) -> Outcome {
    let is_owned = own(call, sort, || call.this().map(Some))?.is_some();
    if is_owned { Ok(expect_owned(call, call.this()?.class()?)?) } else { Ok(()) }
}

fn own_loader(call: &Call<'_>) -> Outcome {
    if call.enforcer.is_making_hosts_loader(&call.stack) { Ok(()) } else { own_instance(call, Owned::Loader) }
}

fn own_adapter(call: &Call<'_>) -> Outcome {
    Ok(own(call, Owned::Adapter, || call.this().map(Some)).map(drop)?)
}

fn own_target(call: &Call<'_>) -> Outcome {
    Ok(own(call, Owned::Adapter, || call.optional(1)).map(drop)?)
}

fn own_proxy(call: &Call<'_>) -> Outcome {
    let is_settled = match call.callers().bound() {
        Bound::Nobody => true,
        Bound::Only(maker) => handlers_sandbox(call)? == Some(maker),
        Bound::Anybody => call.agent.sandboxes.all().only.is_some() && handlers_sandbox(call)?.is_some(),
    };
    // An annotation is a proxy that everybody shares, and that calls nothing.
    if is_settled || call.callers().is_within(KnownMethod::Annotation)? {
        Ok(())
    } else {
        own_instance(call, Owned::Proxy)
    }
}

/// The sandbox of which each call of the proxy will have a frame anyway.
fn handlers_sandbox(call: &Call<'_>) -> Result<Option<SandboxId>> {
    const INVOKE: &CStr = c"(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;";
    let Some(handler) = call.optional(0)? else { return Ok(None) };
    let class = handler.class()?;
    if let Some((_, sandbox)) = lock(&call.last_handler_class).as_ref().filter(|(last, _)| last.refers_to(&class)) {
        return Ok(*sandbox);
    }
    let sandbox = call.attribution.frame_info(call.env, handler.method(c"invoke", INVOKE)?)?.author.sandbox();
    *lock(&call.last_handler_class) = Some((class.downgrade()?, sandbox));
    Ok(sandbox)
}

fn own_shutdown_hook(call: &Call<'_>) -> Outcome {
    // The JDK's own hooks are registered further in.
    if call.callers().jdk_frames()?.get(1).is_some_and(|caller| !caller.is(KnownMethod::Invocation)) {
        return Ok(());
    }
    match call.is_supervised()?.then(|| call.optional(0)).transpose()?.flatten() {
        // A running thread is refused as a hook, and is somebody else's.
        Some(thread) if thread.is_new_thread()? => {
            count_service_thread(call, &thread)?;
            Ok(own(call, Owned::Thread, || Ok(Some(thread))).map(drop)?)
        }
        _ => Ok(()),
    }
}

fn discount_shutdown_hook(call: &Call<'_>) -> Outcome {
    let hook = call.optional(0)?.filter(|thread| thread.is_new_thread() == Ok(true));
    hook.iter().for_each(|hook| call.runs.thread_counts.discount(hook));
    Ok(())
}

pub fn own_pool(call: &Call<'_>) -> Outcome {
    let callers = call.callers();
    let Some(owner) = thread_owner(call)? else { return Ok(()) };
    if callers.is_within(KnownMethod::SharedThread)? {
        return Ok(());
    }
    let owner = if callers.is_within(KnownMethod::ServiceThread)? { owner.uncounted() } else { owner };
    Ok(call.attribution.owners.set(Owned::Pool, &call.this()?, owner)?)
}
