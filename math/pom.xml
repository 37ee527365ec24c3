<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>math</artifactId>
  <description>The scalar field, Poseidon, curve points and pairings through blst, and the small jobs that all modules share</description>

  <dependencies>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>support</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only for the native library inside: its C functions are called directly. -->
    <dependency>
      <groupId>foundation.icon</groupId>
      <artifactId>blst-java</artifactId>
      <version>0.3.2</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The textbook NTT, for other modules' tests. The jar is made even when tests are skipped, so that it resolves. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <skip>false</skip>
              <includes>
                <include>cuzk4j/math/TextbookNtt*</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
