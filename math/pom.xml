<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>math</artifactId>
  <description>The scalar field, Poseidon, and curve points and pairings through blst</description>

  <dependencies>
    <!-- Only for the native library inside: its C functions are called directly. -->
    <dependency>
      <groupId>foundation.icon</groupId>
      <artifactId>blst-java</artifactId>
      <version>0.3.2</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
