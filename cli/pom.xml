<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>cuzk4j</groupId>
    <artifactId>cuzk4j</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>cli</artifactId>
  <description>The command line</description>

  <dependencies>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>bench</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>fetch</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>bridges</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>fetch</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>cuzk4j</groupId>
      <artifactId>engine</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The launchers run whatever lies in target/lib. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${project.build.directory}/lib</outputDirectory>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <prependGroupId>true</prependGroupId>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
