<?xml version="1.0" encoding="UTF-8"?>
<!-- Not @Named: Maven before 3.9.6 silently passes over such annotations in class files of Java 17. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>ares</role-hint>
      <implementation>io.github.aresagent.maven.ProjectSetup</implementation>
    </component>
    <component>
      <role>org.apache.maven.execution.MojoExecutionListener</role>
      <role-hint>ares</role-hint>
      <implementation>io.github.aresagent.maven.GoalListener</implementation>
      <requirements>
        <requirement>
          <role>org.apache.maven.toolchain.ToolchainManager</role>
          <field-name>toolchains</field-name>
        </requirement>
        <requirement>
          <role>org.apache.maven.project.ProjectDependenciesResolver</role>
          <field-name>resolver</field-name>
        </requirement>
      </requirements>
    </component>
  </components>
</component-set>
