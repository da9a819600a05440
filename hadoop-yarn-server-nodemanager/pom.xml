<?xml version="1.0" encoding="UTF-8"?>
<!-- Licensed under the Apache License, Version 2.0: https://www.apache.org/licenses/LICENSE-2.0 -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>yarn.usage</groupId>
    <artifactId>yarn-usage-module</artifactId>
    <version>0.1.0</version>
    <relativePath>../dev-support/module/pom.xml</relativePath>
  </parent>
  <artifactId>yarn-usage-nodemanager</artifactId>
  <name>YARN queue usage: NodeManager</name>

  <properties>
    <module>nodemanager</module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>yarn.usage</groupId>
      <artifactId>yarn-usage-common</artifactId>
      <version>${project.version}</version>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-nodemanager</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
