open module text {
    requires static org.junit.jupiter.api;
    requires static org.junit.platform.launcher;
    requires static org.junit.platform.engine;

    uses Runnable;

    provides Runnable with org.example.text.Services.Honest;
    provides org.junit.platform.launcher.PostDiscoveryFilter with org.example.text.Services.Filter;
}
