# Only a JVM with the tests' class path can tell the first name from the second.
apis:
  deny:
    - org.junit.jupiter.api.Assertions
    - java.util.Arrays.srot
