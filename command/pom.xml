<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>command</artifactId>
  <description>What the commands share: options, input files, terminal output and an embedded daemon</description>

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
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>bridges</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.protobuf</groupId>
      <artifactId>protobuf-java</artifactId>
    </dependency>
  </dependencies>
</project>
