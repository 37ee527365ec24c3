<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>server</artifactId>
  <description>The daemon from outside: gRPC, HTTP status, metrics and configuration</description>

  <dependencies>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>engine</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
