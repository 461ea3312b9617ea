//! The JDK's methods that work for their receiver's owner. Each says whose it is as it starts, for later stack walks.

use super::{Call, Hook, patch};
use crate::attribution::Holder::{self, Client, Itself, Request};
use crate::attribution::KnownMethod::{self, Adapter, Loading, Pool};
use crate::hooks::Outcome;
use crate::watch::Topic::Ownership;

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    patch(Ownership, "jdk/internal/loader/URLClassPath", "getLoader(Ljava/net/URL;", |call| enter(call, Loading)),
    patch(Ownership, "jdk/internal/loader/Loader", "loadClass|findClass(", |call| enter(call, Loading)),
    patch(Ownership, "java/net/URLClassLoader", "findClass(", |call| enter(call, Loading)),

    patch(Ownership, "java/util/concurrent/ThreadPoolExecutor", "addWorker(", |call| enter(call, Pool)),
    patch(Ownership, "java/util/concurrent/ForkJoinPool", "createWorker(", |call| enter(call, Pool)),
    patch(Ownership, "java/util/concurrent/ThreadPerTaskExecutor", "start(", |call| enter(call, Pool)).since(21),

    patch(Ownership, "java/beans/EventHandler", "invoke(", |call| adapt(call, Itself)),
    patch(Ownership, "java/beans/Statement", "invoke(", |call| adapt(call, Itself)),
    patch(Ownership, "javax/management/modelmbean/RequiredModelMBean", "invoke(", |call| adapt(call, Itself)),
    patch(Ownership, "javax/management/monitor/Monitor", "monitor(", |call| adapt(call, Itself)),
    patch(Ownership, "javax/swing/UIDefaults$ProxyLazyValue", "createValue(", |call| adapt(call, Itself)),
    patch(Ownership, "com/sun/org/apache/xalan/internal/xsltc/trax/TemplatesImpl", "defineTransletClasses(", |call| adapt(call, Itself)),
    patch(Ownership, "com/sun/tools/javac/api/JavacTaskImpl", "call(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/javadoc/internal/api/JavadocTaskImpl", "call(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$PathBodyHandler", "apply(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/internal/net/http/ResponseBodyHandlers$FileDownloadBodyHandler", "apply(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/internal/net/http/ResponseSubscribers$PathSubscriber", "onSubscribe(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/internal/net/http/RequestPublishers$FilePublisher", "subscribe(", |call| adapt(call, Itself)),
    patch(Ownership, "jdk/internal/net/http/Exchange", "establishExchange(", |call| adapt(call, Client)),
    patch(Ownership, "jdk/internal/net/http/MultiExchange", "responseAsyncImpl(", |call| adapt(call, Request)),
    patch(Ownership, "jdk/internal/net/http/PlainHttpConnection", "connectAsync(", |call| adapt(call, Client)),
];

pub fn enter(call: &Call<'_>, method: KnownMethod) -> Outcome {
    Ok(call.callers().note_entry(method, || call.this())?)
}

fn adapt(call: &Call<'_>, holder: Holder) -> Outcome {
    enter(call, Adapter(holder))
}

#[cfg(test)]
mod tests {
    use super::HOOKS;
    use crate::attribution::methods_that_note_their_receiver;

    #[test]
    fn every_method_whose_receiver_a_walk_asks_for_has_a_patch() {
        let methods: Vec<_> = methods_that_note_their_receiver().collect();
        assert!(methods.len() >= HOOKS.len());
        for (class, name) in methods {
            assert!(HOOKS.iter().any(|hook| hook.class == class && hook.has_name(name)), "{class}.{name}");
        }
    }
}
