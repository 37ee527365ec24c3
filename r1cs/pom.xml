<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>r1cs</artifactId>
  <description>Constraint systems, gadgets, the compiled circuit and the packed witness</description>

  <dependencies>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>math</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
