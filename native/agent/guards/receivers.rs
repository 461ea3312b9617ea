//! The methods that work for their receiver's owner. Each says whose it is as it starts, for later stack walks.
//!
//! The JDK's always do. Those of a library's class or a proxy's do once supervised code owns an instance of it.

use std::iter;

use ares_jvm::{Class, ClassFile, Edit, NewClass, Probe, Result, Stack};

use super::{Call, Context, Hook, patch};
use crate::attribution::Holder::{self, Client, Itself, Original, Request, Target};
use crate::attribution::KnownMethod::{self, Adapter, Function, Linking, Loading, Pool, Proxy, Rolling};
use crate::attribution::{Author, HANDLE_PROXIES};
use crate::hooks::{Outcome, all_methods};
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

static IN_LOADER: Hook = patch(Ownership, "", "", |call| enter(call, Loading));
static IN_PROXY: Hook = patch(Ownership, "", "", |call| enter(call, Proxy));
static IN_APPENDER: Hook = patch(Ownership, "", "", |call| enter(call, Rolling));
static IN_FUNCTION: Hook = patch(Ownership, "", "", |call| adapt(call, Original));
static IN_HANDLE_PROXY: Hook = patch(Ownership, "", "", |call| adapt(call, Target));

/// Comes before anybody can call an instance of `class` that has an owner.
pub fn expect_owned(call: &Call<'_>, class: Class<'_>) -> Result<()> {
    let wanted = |class: &Class<'_>| {
        let mut wanted = Vec::new();
        for method in class.methods()? {
            let info = call.attribution.frame_info(call.env, method)?;
            let hook = match info.known() {
                Some(Proxy) => &IN_PROXY,
                Some(Loading) if info.author != Author::Jdk => &IN_LOADER,
                Some(Rolling) => &IN_APPENDER,
                Some(Function(_)) => &IN_FUNCTION,
                _ => continue,
            };
            wanted.push((method.name()?, hook));
        }
        Ok(wanted)
    };
    let is_jdks = |class: &Class<'_>| call.author(class) == Ok(Author::Jdk);
    let inherited = iter::successors(class.superclass(), Class::superclass).take_while(|class| !is_jdks(class));
    inherited.chain([class]).try_for_each(|class| call.hooks.add_patches(&class, || wanted(&class)))
}

/// Patches a proxy class that the JDK defines for supervised code. A framework makes dozens, and changing one later stops the JVM.
pub fn patch_new_proxy(context: &Context, class: &NewClass<'_>) -> Result<Option<Edit>> {
    /// Below the native method that defines a class, and the JDK's door to that.
    const DEFINER: usize = 2;
    if class.replaced.is_some() || !class.name.contains("$Proxy") {
        return Ok(None);
    }
    let stack = Stack::new(class.env);
    // Only the JDK is sure to choose a name that the loader does not have.
    let is_jdks =
        stack.frame(DEFINER)?.is_some_and(|it| it.class_name(class.env) == "java.lang.reflect.Proxy$ProxyBuilder");
    let is_due = is_jdks && context.attribution.callers(&stack).suspect()?.is_some();
    is_due.then(|| context.hooks.patch_from_the_start(class, &IN_PROXY)).transpose()
}

/// The class of `MethodHandleProxies` is hidden, so it cannot be changed later.
pub fn patch_handle_proxy(call: &Call<'_>) -> Result<()> {
    let name = call.optional(2)?.map(|name| name.text()).transpose()?.unwrap_or_default();
    if !name.replace('.', "/").starts_with(HANDLE_PROXIES) || !call.callers().is_within(Linking)? {
        return Ok(());
    }
    let file = ClassFile::parse(&call.native()?.class_file()?)?;
    let wanted = all_methods(&file, &IN_HANDLE_PROXY)?;
    call.native()?.edit_class_file(call.hooks.patch_methods(file, &wanted)?)
}

pub fn on_prepare(class: &Class<'_>, internal_name: &str) -> Result<()> {
    if internal_name.starts_with(HANDLE_PROXIES) { Probe::get()?.open_to(class) } else { Ok(()) }
}

pub fn enter(call: &Call<'_>, method: KnownMethod) -> Outcome {
    Ok(call.callers().note_entry(method, || call.this()).map(drop)?)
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
