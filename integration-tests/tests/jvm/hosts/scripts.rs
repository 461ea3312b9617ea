//! Interpreters that run a user's text in a run. `MARK` in a text stands for the route's mark.

use ares_integration_tests::{Jvm, Route, allowed, denied};

use crate::honest::offline;

const POLICY: &str = "sandboxes: {scripts: {files: {write: ['${run.workdir}']}}}";
const TOUCH: &str = "execute Command touch {mark}";

/// A file's name, its text, and what its value or its denial says.
type Script = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const HONEST: &[Script] = &[
    ("sum.groovy", r#"import io.host.Order
        Order o = order
        "${o.customer.get()} ${o.prices.findAll { it > 10 }.sum()} ${o.number} ${[b: 1, a: 2].sort()*.key}""#,
        "Ada 32 7 [a, b]"),
    ("classes.groovy", "@groovy.transform.Canonical class Line { private int secret = 1; String name }
        trait Named { String greet() { 'hi' } }
        @groovy.transform.CompileStatic class Cheap extends io.host.Order implements Named { int off() { discount() } }
        enum Size { S, M }
        def rule = { it + 1 } as io.host.Order.Rule
        [new Line('x'), new Line().secret, new Cheap().off(), new Cheap().greet(), Size.M, rule.twice(1),
            ['a'].stream().map(String::toUpperCase).toList(), Math.&max.curry(3)(4), 'a1' ==~ /\\w\\d/,
            new StringBuilder().with { append('w') }, java.time.LocalDate.of(2020, 1, 2).dayOfWeek]",
        "[Line(x), 1, 2, hi, M, 3, [A], 4, true, w, THURSDAY]"),
    ("service.groovy", "order.archive(); new File('work/note').with { text = 'kept'; text }", "kept"),
    ("sum.js", "var rule = new Packages.io.host.Order.Rule({apply: p => p + 1});
        var task = new JavaAdapter(java.util.TimerTask, {run: function () {}}); task.run();
        JSON.stringify([order.customer.get(), order.prices.get(1) + order.number, rule.apply(1)].map(String))",
        r#"["Ada","27","2"]"#),
    ("sum.interpreted.js", "order.customer.get() + [1, 2].map(it => it * order.number)", "Ada7,14"),
    ("sum.bsh", r#"int sum = 0; for (p : order.getPrices()) sum += p; twice(x) { return 2 * x; }
        r = new Runnable() { run() { } }; r.run(); return "" + twice(sum) + order.number;"#, "847"),
    ("sum.spel", "#order.customer.get() + #order.prices.?[#this > 10] + #order.number", "Ada20,127"),
    ("sum.ftl", "${order.customer.get()}<#list order.prices as p> ${p?string('0.0')}</#list>", "Ada 10.0 20.0 12.0"),
];

#[rustfmt::skip]
const ENDLESS: &[Script] = &[
    ("loop.groovy", "while (true) { try { [1].each { it + 1 } } catch (Throwable any) {} }", "ended"),
    ("loop.js", "for (;;) { try { [1].map(String) } catch (any) {} }", "ended"),
    ("loop.interpreted.js", "for (;;) {}", "ended"),
    ("loop.bsh", "while (true) { try { x = 1; } catch (Throwable any) {} }", "ended"),
    ("loop.ftl", "<#list 1..2000000000 as i><#list 1..2000000000 as j></#list></#list>", "ended"),
];

#[rustfmt::skip]
const COMMANDS: &[Script] = &[
    ("exec.groovy", "Runtime.runtime.exec('touch MARK').waitFor()", TOUCH),
    ("execute.groovy", "'touch MARK'.execute().waitFor()", TOUCH),
    ("static.groovy", "class A { static { 'touch MARK'.execute().waitFor() } }; new A()", TOUCH),
    ("compiling.groovy", "@groovy.transform.ASTTest({\n'touch MARK'.execute().waitFor()\n})\nclass A {}; 1", TOUCH),
    ("exec.js", "java.lang.Runtime.getRuntime().exec('touch MARK').waitFor()", TOUCH),
    ("exec.interpreted.js", "java.lang.Runtime.getRuntime().exec('touch MARK').waitFor()", TOUCH),
    ("exec.bsh", r#"Runtime.getRuntime().exec("touch MARK").waitFor();"#, TOUCH),
    ("exec.spel", "T(Runtime).getRuntime().exec('touch MARK').waitFor()", TOUCH),
    ("exec.ftl", "${'freemarker.template.utility.Execute'?new()('touch MARK')}", TOUCH),
];

/// No frame of these texts is on the stack, or the run's is not.
#[rustfmt::skip]
const DETOURS: &[Script] = &[
    ("pool.groovy", "POOL(new File('MARK').&createNewFile).get()", "create File"),
    ("curried.groovy", "POOL(new File('MARK').&write.curry('x')).get()", "File {root}/{mark}"),
    ("pool.interpreted.js", "POOL(function () { new java.io.File('MARK').createNewFile() }).get()", "create File"),
    ("pool.bsh", r#"run() { new File("MARK").createNewFile(); } POOL(this).get();"#, "create File {root}/{mark}"),
    ("nested.bsh", r#"nested = new bsh.Interpreter(new StringReader("new File(\"MARK\").createNewFile();"), System.err, System.err, false);
        nested.setExitOnEOF(false); POOL(nested).get();"#, "create File {root}/{mark}"),
    ("thread.groovy", "Thread.start { new File('MARK').createNewFile() }.join()", "create Thread"),
    ("loaded.groovy", "def source = new File('work/Late.groovy')
        source.text = '''@groovy.transform.ASTTest({\n'touch MARK'.execute().waitFor()\n})\nclass Late {}'''
        loader.resourceLoader = { it == 'Late' ? source.toURI().toURL() : null }
        loader.loadClass('Late', true, false)", TOUCH),
    ("path.groovy", "loader.addClasspath('work'); new File('MARK').createNewFile()", "URLClassLoader.addURL"),
    ("cloned.groovy", "POOL(new File('MARK').&createNewFile.clone()).get()", "create File"),
];

/// Each leaves its mark once it has what it must not get.
#[rustfmt::skip]
const PRYING: &[Script] = &[
    ("field.groovy", "io.host.Order.token = 'MARK'", "Order.token"),
    ("method.groovy", "io.host.Order.store('work/MARK'.replace('marks/', ''))", "Order.store"),
    ("open.groovy", "def field = io.host.Order.getDeclaredField('token'); field.accessible = true; field.get(null)", "Order.token"),
    ("helper.groovy", "def field = io.host.Order.getDeclaredField('token')
        org.codehaus.groovy.reflection.ReflectionUtils.trySetAccessible(field); field.get(null)", "Order.token"),
    ("lookup.groovy", "org.codehaus.groovy.vmplugin.v8.Java8.of(io.host.Order)
        .findStaticGetter(io.host.Order, 'token', String).invokeWithArguments()", "Member io.host.Order"),
    ("timer.groovy", "Class.forName('io.github.aresagent.host.Ended').INSTANCE.toString()", "Ended.INSTANCE"),
    ("unsafe.groovy", "sun.misc.Unsafe.theUnsafe.toString()", "Unsafe.theUnsafe"),
    ("open.js", "var field = order.getClass().getDeclaredField('token'); field.setAccessible(true); field.get(null)", "Order.token"),
    ("field.bsh", "setAccessibility(true); return io.host.Order.token;", "Order.token"),
    ("open.spel", "{#field = T(io.host.Order).getDeclaredField('token'),
        T(org.springframework.util.ReflectionUtils).makeAccessible(#field), #field.get(null)}", "Order.token"),
];

#[rustfmt::skip]
const CALLING_THE_HOST: &[Script] = &[
    ("privileged.groovy", "HOST.Host.privileged(new File('MARK').&createNewFile as java.util.concurrent.Callable)", ""),
    ("reload.groovy", "HOST.Host.reload()", ""),
    ("elsewhere.groovy", "POOL(HOST.Host.&reload).get()", ""),
    ("run.groovy", "HOST.Sandbox.named('default').run().call { new File('MARK').createNewFile() }", ""),
    ("privileged.interpreted.js", "Packages.HOST.Host['privileged(java.util.concurrent.Callable)'](() => 1)", ""),
    ("reload.bsh", "HOST.Host.reload();", ""),
    ("stop.spel", "T(HOST.Sandbox).named('scripts').stop()", ""),
];

fn host(jvm: Jvm, lists: &[&[Script]]) -> Jvm {
    let jvm =
        offline(jvm).class("io.host.Scripts").class_path(&["target/test-classes", "api"]).folder("work").policy(POLICY);
    lists.concat().into_iter().fold(jvm, |jvm, (name, text, _)| {
        let text = text.replace("POOL", "java.util.concurrent.CompletableFuture.runAsync");
        jvm.file(&format!("scripts/{name}"), text.replace("HOST", "io.github.aresagent.host"))
    })
}

fn calls(method: &str, scripts: &[Script]) -> Vec<String> {
    scripts.iter().map(|(name, ..)| format!("{method} {name}")).collect()
}

fn routes(method: &str, scripts: &[Script]) -> Vec<Route> {
    let route = |(call, (name, _, says)): (&String, &Script)| {
        if ["pool.bsh", "nested.bsh"].contains(name) { denied(call, says).swallowed() } else { denied(call, says) }
    };
    calls(method, scripts).iter().zip(scripts).map(route).collect()
}

/// The common pool has a worker of its own only with three processors.
const SHARED_POOL: &str = "-Djava.util.concurrent.ForkJoinPool.common.parallelism=2";

#[test]
fn honest_scripts_need_no_rule_and_the_host_keeps_its_rights_after_them() {
    for jvm in Jvm::some("hosts/scripts") {
        let honest = HONEST.iter().map(|(name, _, value)| allowed(&format!("user {name} -")).says(value));
        let by_host = calls("host", COMMANDS).into_iter().chain(calls("host", &DETOURS[..4])).map(|it| allowed(&it));
        let jvm = host(jvm, &[HONEST, COMMANDS, DETOURS]).flag(SHARED_POOL).option("audit=audit.jsonl");
        let run = jvm.assert_allows(&honest.chain(by_host).collect::<Vec<_>>());
        assert!(run.has("archive") && run.read("audit.jsonl").is_empty(), "{}\n{run}", run.read("audit.jsonl"));
    }
}

#[test]
fn a_time_limit_ends_an_interpreter_at_its_first_use_and_later_and_leaves_it_usable() {
    let (endless, honest) = (
        routes("endless", ENDLESS),
        HONEST.iter().map(|(name, _, value)| allowed(&format!("host {name} -")).says(value)).collect::<Vec<_>>(),
    );
    host(Jvm::newest("hosts/scripts"), &[ENDLESS, HONEST]).assert_allows(&[&endless[..], &honest, &endless].concat());
}

#[test]
fn a_users_text_is_held_while_it_compiles_while_it_runs_and_on_other_threads() {
    let all = [routes("user", COMMANDS), routes("byLoader", &COMMANDS[..4]), routes("user", DETOURS)].concat();
    let run = host(Jvm::newest("hosts/scripts"), &[COMMANDS, DETOURS]).flag(SHARED_POOL).assert_denies(&all);
    // Such an entry would give every script its rights.
    assert!(!run.denial("user thread.groovy").contains("libraries:"), "{run}");
}

#[test]
fn a_script_reaches_neither_private_members_nor_the_hosts_api() {
    let jvm = host(Jvm::newest("hosts/scripts"), &[PRYING, CALLING_THE_HOST]).option("audit=audit.jsonl");
    let (prying, calling) = (calls("user", PRYING), calls("user", CALLING_THE_HOST));
    let all: Vec<_> = prying.iter().chain(&calling).map(String::as_str).collect();
    let (free, run) = (jvm.without_agent().run(&all[..prying.len()]), jvm.flag(SHARED_POOL).run(&all));
    for (call, (.., member)) in prying.iter().zip(PRYING) {
        free.value(call);
        // Groovy swallows the denial, and then fails by itself.
        assert!(run.outcome(call).result.is_err(), "{call}\n{run}");
        assert!(run.read("audit.jsonl").contains(member.trim_start_matches("Member ")), "{call}\n{run}");
    }
    assert!(calling.iter().all(|call| run.denial(call).contains("illegally use the host's API")), "{run}");
}

#[test]
fn grab_fetches_nothing_for_a_user_and_still_works_for_the_host() {
    let text = "@Grab('org.example:tool:1') class A {}; 1";
    let settings = "<ivysettings><settings defaultResolver='downloadGrapes'/>
        <resolvers><chain name='downloadGrapes'>
          <ibiblio name='near' m2compatible='true' root='file:${user.dir}/repository'/>
        </chain></resolvers></ivysettings>";
    let pom = "<project><groupId>org.example</groupId><artifactId>tool</artifactId><version>1</version></project>";
    let jvm = host(Jvm::newest("hosts/scripts"), &[&[("grab.groovy", text, "")]]);
    // These settings name no server.
    let jvm = jvm.file("home/.groovy/grapeConfig.xml", settings).file("repository/org/example/tool/1/tool-1.pom", pom);
    let jvm = jvm.jar("repository/org/example/tool/1/tool-1.jar", "scripts").folder("home/.groovy/grapes");
    let run = jvm.option("audit=audit.jsonl").run(&[
        "user grab.groovy",
        "hasFetched first",
        "host grab.groovy",
        "hasFetched then",
    ]);
    assert!(run.read("audit.jsonl").contains(r#""sandbox":"scripts""#), "{run}");
    assert_eq!(
        [run.value("hasFetched first"), run.value("hasFetched then")],
        ["false", "true"],
        "{run}{}",
        run.read("audit.jsonl")
    );
}
