# A Spring Boot jar whose dependencies are sandboxes. The application and all its other jars are trusted.
version: 1
sandboxes:
  parsers:
    locations: ["app.jar/BOOT-INF/lib/jackson-core-*.jar", "app.jar/BOOT-INF/lib/snakeyaml-*.jar"]
