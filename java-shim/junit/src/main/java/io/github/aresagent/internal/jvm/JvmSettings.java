package io.github.aresagent.internal.jvm;

import io.github.aresagent.internal.agent.Agent;
import io.github.aresagent.internal.jvm.Setting.Snapshot;
import io.github.aresagent.internal.jvm.Setting.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Puts back what a run's supervised code has changed for the whole JVM. The agent says who is about to change a
 * setting, and what differs by the time that somebody else does was that one's doing.
 */
public final class JvmSettings {
    /** Those that supervised code has touched. All others cost nothing. */
    private static final Map<Integer, JvmSettings> TOUCHED = new ConcurrentHashMap<>();
    /** Reading and writing a setting comes by the agent's hooks too. */
    private static final ThreadLocal<Boolean> IS_BUSY = new ThreadLocal<>();

    private final Setting setting;
    private final Map<String, Change> changes = new HashMap<>();
    private Snapshot last;
    private volatile int changer = Agent.NO_RUN;

    /** The run that changed a value, and what it was before. */
    private record Change(int run, Value before) {
    }

    private JvmSettings(Setting setting) {
        this.setting = setting;
    }

    /** The agent calls this, with {@link Agent#NO_RUN} for a change that is to stay. */
    public static void changing(int setting, int run) {
        if (run != Agent.NO_RUN && !TOUCHED.containsKey(setting)) {
            TOUCHED.putIfAbsent(setting, new JvmSettings(Setting.values()[setting]));
        }
        JvmSettings touched = TOUCHED.get(setting);
        if (touched != null && touched.changer != run && IS_BUSY.get() == null) {
            IS_BUSY.set(true);
            try {
                touched.handOver(touched.setting.read(), run);
            } finally {
                IS_BUSY.remove();
            }
        }
    }

    public static void restore(int run) {
        IS_BUSY.set(true);
        try {
            for (JvmSettings touched : TOUCHED.values()) {
                touched.undo(run);
            }
        } finally {
            IS_BUSY.remove();
        }
    }

    /** No setting is read or written under the lock: the JDK has locks of its own around some. */
    private void undo(int run) {
        try {
            handOver(setting.read(), changer == run ? Agent.NO_RUN : changer);
            Map<String, Value> undone = take(run);
            if (undone.isEmpty()) {
                return;
            }
            // Writing the default locale changes its categories too, so all three are written, in their order.
            Snapshot changed = setting.read();
            for (String name : names(changed, undone.keySet())) {
                if (undone.containsKey(name) || setting == Setting.LOCALE) {
                    undone.getOrDefault(name, changed.get(name)).restore().run();
                }
            }
            forget(setting.read());
        } catch (RuntimeException | LinkageError | StackOverflowError bySupervisedObject) {
            System.err.println("ares: could not put back what a test changed: " + setting);
        }
    }

    private synchronized void handOver(Snapshot now, int next) {
        for (String name : last == null ? Set.<String>of() : names(now, last.values.keySet())) {
            if (last.get(name).isSame(now.get(name))) {
                continue;
            }
            Change earlier = changes.remove(name);
            if (changer != Agent.NO_RUN) {
                changes.put(name, new Change(changer, earlier == null ? last.get(name) : earlier.before()));
            }
        }
        last = now;
        changer = next;
    }

    private synchronized Map<String, Value> take(int run) {
        Map<String, Value> taken = new HashMap<>();
        for (String name : new ArrayList<>(changes.keySet())) {
            if (changes.get(name).run() == run) {
                taken.put(name, changes.remove(name).before());
            }
        }
        return taken;
    }

    private synchronized void forget(Snapshot now) {
        last = now;
    }

    private static Set<String> names(Snapshot snapshot, Set<String> more) {
        Set<String> names = new LinkedHashSet<>(snapshot.values.keySet());
        names.addAll(more);
        return names;
    }
}
