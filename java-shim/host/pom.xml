<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.aresagent</groupId>
    <artifactId>ares-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>ares-host</artifactId>
  <name>ares for hosts</name>
  <description>Lets a host run its plugins and scripts in the sandboxes of an ares policy.</description>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.github.aresagent.host</Automatic-Module-Name>
              <!-- Or a plugin on the class path could join the package, and reach what is not public. -->
              <Sealed>true</Sealed>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
