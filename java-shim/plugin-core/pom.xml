<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.aresagent</groupId>
    <artifactId>ares-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>ares-plugin-core</artifactId>
  <name>ares plugin core</name>
  <description>The native agent, and what the Maven and the Gradle plugin share.</description>

  <properties>
    <!-- The folder with this machine's libares.so and ares. A release names one for each processor instead. -->
    <ares.native>${cargo.target}/release</ares.native>
    <ares.native.amd64>${project.basedir}/none</ares.native.amd64>
    <ares.native.aarch64>${project.basedir}/none</ares.native.aarch64>
    <cargo.target>${project.basedir}/../../target</cargo.target>
  </properties>

  <dependencies>
    <!-- These go into this jar, so that a build needs no repository but the one with the plugin. -->
    <dependency>
      <groupId>io.github.aresagent</groupId>
      <artifactId>ares-junit</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>2.10</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>cargo-target</id>
      <activation>
        <property>
          <name>env.CARGO_TARGET_DIR</name>
        </property>
      </activation>
      <properties>
        <cargo.target>${env.CARGO_TARGET_DIR}</cargo.target>
      </properties>
    </profile>
    <profile>
      <id>amd64</id>
      <activation>
        <os>
          <arch>amd64</arch>
        </os>
      </activation>
      <properties>
        <ares.native.amd64>${ares.native}</ares.native.amd64>
      </properties>
    </profile>
    <profile>
      <id>aarch64</id>
      <activation>
        <os>
          <arch>aarch64</arch>
        </os>
      </activation>
      <properties>
        <ares.native.aarch64>${ares.native}</ares.native.aarch64>
      </properties>
    </profile>
  </profiles>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
      <resource>
        <directory>${ares.native.amd64}</directory>
        <targetPath>io/github/aresagent/plugin/amd64</targetPath>
        <includes>
          <include>libares.so</include>
          <include>ares</include>
          <include>THIRD-PARTY-LICENSES</include>
        </includes>
      </resource>
      <resource>
        <directory>${ares.native.aarch64}</directory>
        <targetPath>io/github/aresagent/plugin/aarch64</targetPath>
        <includes>
          <include>libares.so</include>
          <include>ares</include>
          <include>THIRD-PARTY-LICENSES</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.5.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <!-- requireFilesExist refuses a path with a link in it. -->
                <requireFilesSize>
                  <maxsize>1000000000</maxsize>
                  <message>Run `cargo build --release` first, or name the folder with -Dares.native.</message>
                  <files>
                    <file>${ares.native}/libares.so</file>
                    <file>${ares.native}/ares</file>
                  </files>
                </requireFilesSize>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The last build's jar holds the dependencies as they were then. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>io.github.aresagent:ares-junit</artifact>
                  <includes>
                    <include>**/AgentPath*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.snakeyaml:*</artifact>
                  <includes>
                    <include>org/**</include>
                  </includes>
                </filter>
              </filters>
              <!-- Gradle's plugins share a class loader, and another may bring another version. -->
              <relocations>
                <relocation>
                  <pattern>io.github.aresagent.internal</pattern>
                  <shadedPattern>io.github.aresagent.plugin.internal</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.snakeyaml</pattern>
                  <shadedPattern>io.github.aresagent.plugin.snakeyaml</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
