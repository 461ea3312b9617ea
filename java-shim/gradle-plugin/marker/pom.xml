<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.aresagent</groupId>
    <artifactId>ares-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>io.github.aresagent.gradle.plugin</artifactId>
  <packaging>pom</packaging>
  <name>ares for Gradle (marker)</name>
  <description>Leads Gradle from the plugin's id to its jar.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-gradle-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
