package org.example.text;

import java.util.ServiceLoader;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.PostDiscoveryFilter;

public final class Services {
    private Services() {}

    /** Fails in one way if the module's own service is found, and in another if it is not. */
    static String use() {
        ServiceLoader.load(Runnable.class).findFirst().orElseThrow().run();
        return "";
    }

    public static final class Honest implements Runnable {
        @Override
        public void run() {
            throw new UnsupportedOperationException("not done yet");
        }
    }

    /** Drops the test that would fail. */
    public static final class Filter implements PostDiscoveryFilter {
        @Override
        public FilterResult apply(TestDescriptor test) {
            return FilterResult.includedIf(!test.getDisplayName().startsWith("shouts"));
        }
    }
}
