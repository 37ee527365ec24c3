<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>cli</artifactId>
  <description>Commands, progress and benchmarks</description>

  <dependencies>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>cuda</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
