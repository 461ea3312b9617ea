package io.github.aresagent.internal.jvm;

import java.io.InputStream;
import java.io.PrintStream;
import java.net.Authenticator;
import java.net.CookieHandler;
import java.net.ProxySelector;
import java.net.ResponseCache;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.Security;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Logger;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/** Things that the whole JVM shares, and how to read and write them. The agent knows them by their order. */
enum Setting {
    STREAMS, PROPERTIES, LOCALE, TIME_ZONE, LOGGING, UNCAUGHT_EXCEPTIONS, NETWORK, TLS, SECURITY_PROVIDERS;

    /** One value as it was read, and what writes it back. */
    record Value(List<?> parts, Runnable restore) {
        /** Asks no object but a string whether it is equal: that could be supervised code. */
        boolean isSame(Value other) {
            boolean isSame = parts.size() == other.parts.size();
            for (int index = 0; isSame && index < parts.size(); index++) {
                Object part = parts.get(index);
                isSame = part instanceof String ? part.equals(other.parts.get(index)) : part == other.parts.get(index);
            }
            return isSame;
        }
    }

    /** Values by their names, in the order in which they are written back. */
    static final class Snapshot {
        final Map<String, Value> values = new LinkedHashMap<>();

        private <T> void add(String name, T value, Consumer<T> write) {
            List<T> parts = new ArrayList<>();
            parts.add(value);
            values.put(name, new Value(parts, () -> write.accept(value)));
        }

        /** Only a system property can be absent. */
        Value get(String name) {
            return values.getOrDefault(name, new Value(List.of(), () -> System.clearProperty(name)));
        }
    }

    Snapshot read() {
        Snapshot now = new Snapshot();
        switch (this) {
            case STREAMS -> {
                now.<InputStream>add("in", System.in, System::setIn);
                now.<PrintStream>add("out", System.out, System::setOut);
                now.<PrintStream>add("err", System.err, System::setErr);
            }
            case PROPERTIES -> readProperties(now);
            case LOCALE -> {
                now.add("default", Locale.getDefault(), Locale::setDefault);
                for (Locale.Category category : Locale.Category.values()) {
                    now.add(category.name(), Locale.getDefault(category), it -> Locale.setDefault(category, it));
                }
            }
            case TIME_ZONE -> {
                TimeZone zone = TimeZone.getDefault();
                List<String> parts = List.of(zone.getID(), Integer.toString(zone.getRawOffset()));
                now.values.put("default", new Value(parts, () -> TimeZone.setDefault(zone)));
            }
            case LOGGING -> {
                readLogger(now, "root", Logger.getLogger(""));
                readLogger(now, "global", Logger.getGlobal());
            }
            case UNCAUGHT_EXCEPTIONS -> now.add("handler", Thread.getDefaultUncaughtExceptionHandler(),
                    Thread::setDefaultUncaughtExceptionHandler);
            case NETWORK -> {
                now.add("authenticator", Authenticator.getDefault(), Authenticator::setDefault);
                now.add("cookies", CookieHandler.getDefault(), CookieHandler::setDefault);
                now.add("proxies", ProxySelector.getDefault(), ProxySelector::setDefault);
                now.add("cache", ResponseCache.getDefault(), ResponseCache::setDefault);
            }
            case TLS -> readTls(now);
            case SECURITY_PROVIDERS -> {
                List<Provider> providers = List.of(Security.getProviders());
                now.values.put("providers", new Value(providers, () -> {
                    List.of(Security.getProviders()).forEach(provider -> Security.removeProvider(provider.getName()));
                    providers.forEach(Security::addProvider);
                }));
            }
        }
        return now;
    }

    private static void readProperties(Snapshot now) {
        Properties properties = System.getProperties();
        // No property can have an empty name.
        now.add("", properties, System::setProperties);
        if (properties.getClass() == Properties.class) {
            properties.forEach((key, value) -> {
                if (key instanceof String name && !name.isEmpty()) {
                    now.add(name, value, it -> properties.put(name, it));
                }
            });
        }
    }

    private static void readLogger(Snapshot now, String name, Logger logger) {
        now.add(name + " level", logger.getLevel(), logger::setLevel);
        now.add(name + " filter", logger.getFilter(), logger::setFilter);
        now.add(name + " parent", logger.getUseParentHandlers(), logger::setUseParentHandlers);
        List<Object> parts = new ArrayList<>();
        Snapshot ofHandlers = new Snapshot();
        List<Handler> handlers = List.of(logger.getHandlers());
        for (Handler handler : handlers) {
            parts.add(handler);
            if (handler.getClass().getClassLoader() == null && handler.getFormatter() != null) {
                ofHandlers.add(parts.size() + " level", handler.getLevel(), handler::setLevel);
                ofHandlers.add(parts.size() + " filter", handler.getFilter(), handler::setFilter);
                ofHandlers.add(parts.size() + " formatter", handler.getFormatter(), handler::setFormatter);
            }
        }
        ofHandlers.values.values().forEach(value -> parts.addAll(value.parts()));
        now.values.put(name + " handlers", new Value(parts, () -> {
            for (Handler added : logger.getHandlers()) {
                logger.removeHandler(added);
            }
            handlers.forEach(logger::addHandler);
            ofHandlers.values.values().forEach(value -> value.restore().run());
        }));
    }

    private static void readTls(Snapshot now) {
        try {
            now.add("context", SSLContext.getDefault(), SSLContext::setDefault);
        } catch (GeneralSecurityException noDefault) {
            throw new IllegalStateException(noDefault);
        }
        now.add("verifier", HttpsURLConnection.getDefaultHostnameVerifier(),
                HttpsURLConnection::setDefaultHostnameVerifier);
        now.add("factory", HttpsURLConnection.getDefaultSSLSocketFactory(),
                HttpsURLConnection::setDefaultSSLSocketFactory);
    }
}
