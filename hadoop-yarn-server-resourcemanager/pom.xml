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
  <artifactId>yarn-usage-resourcemanager</artifactId>
  <name>YARN queue usage: ResourceManager</name>

  <properties>
    <module>resourcemanager</module>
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
      <artifactId>hadoop-yarn-server-resourcemanager</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-yarn-server-timelineservice</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>yarn.usage</groupId>
      <artifactId>yarn-usage-harness</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Off with -Dtest, which would send the chosen tests to stock as well. -->
      <id>all-tests</id>
      <activation>
        <property><name>!test</name></property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <configuration>
                  <excludes><exclude>**/stock/*</exclude></excludes>
                </configuration>
              </execution>
              <execution>
                <id>on-stock</id>
                <goals><goal>test</goal></goals>
                <configuration>
                  <!-- Without our classes in front of it, the stock jar is what runs. -->
                  <classesDirectory>${project.build.directory}/no-classes</classesDirectory>
                  <includes><include>**/stock/*Test.java</include></includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
