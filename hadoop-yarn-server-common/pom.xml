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
  <artifactId>yarn-usage-common</artifactId>
  <name>YARN queue usage: what both daemons share</name>

  <properties>
    <module>common</module>
    <!-- It only adds classes, which go into the jars of both daemons. -->
    <upstream.skip>true</upstream.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-common</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
