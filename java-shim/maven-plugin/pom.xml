<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.aresagent</groupId>
    <artifactId>ares-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>ares-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>ares for Maven</name>
  <description>Runs a build's tests under the ares agent.</description>

  <prerequisites>
    <maven>3.6.3</maven>
  </prerequisites>

  <dependencies>
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-plugin-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>3.8.6</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>3.15.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.15.1</version>
        <configuration>
          <goalPrefix>ares</goalPrefix>
          <extractors>java-annotations</extractors>
          <mojoDependencies>none</mojoDependencies>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
