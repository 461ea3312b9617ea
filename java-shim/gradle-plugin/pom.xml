<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.aresagent</groupId>
    <artifactId>ares-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>ares-gradle-plugin</artifactId>
  <name>ares for Gradle</name>
  <description>Runs a build's tests under the ares agent.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-plugin-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- So that it is built first. Its jar goes into this one, since a build's repositories may not have it. -->
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-junit</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Gradle's API, to compile against without Gradle. -->
    <dependency>
      <groupId>dev.gradleplugins</groupId>
      <artifactId>gradle-api</artifactId>
      <version>8.11.1</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>org.codehaus.groovy</groupId>
          <artifactId>groovy-all</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.jetbrains.kotlin</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>../junit/target</directory>
        <targetPath>io/github/aresagent/gradle</targetPath>
        <includes>
          <include>ares-junit-${project.version}.jar</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
