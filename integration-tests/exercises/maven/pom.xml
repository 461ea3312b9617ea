<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.example</groupId>
  <artifactId>text-exercise</artifactId>
  <version>1.0</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- ares: the agent's place, and a default for the argLine that JaCoCo sets -->
    <ares.agent>/usr/local/lib/libares.so</ares.agent>
    <argLine/>
    <!-- /ares -->
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
    <!-- ares: the JUnit extension -->
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-junit</artifactId>
      <version>0.3.0</version>
      <scope>test</scope>
    </dependency>
    <!-- /ares -->
  </dependencies>

  <build>
    <sourceDirectory>assignment/src</sourceDirectory>
    <testSourceDirectory>test</testSourceDirectory>
    <resources>
      <resource>
        <directory>assignment/resources</directory>
        <!-- Or javac would run the submission's plug-ins and processors, in Maven's own, unguarded JVM. -->
        <excludes>
          <exclude>META-INF/services/com.sun.*</exclude>
          <exclude>META-INF/services/javax.annotation.*</exclude>
        </excludes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <compilerArgs>
            <arg>-Xlint:all</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <!-- ares: the agent -->
        <configuration>
          <argLine>@{argLine} "-agentpath:${ares.agent}=policy.yaml" -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000</argLine>
        </configuration>
        <!-- /ares -->
      </plugin>
    </plugins>
  </build>
</project>
