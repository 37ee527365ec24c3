<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>cuzk4j</groupId>
  <artifactId>cuzk4j</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>A Groth16 proving daemon for Filecoin storage providers</description>

  <modules>
    <module>support</module>
    <module>math</module>
    <module>r1cs</module>
    <module>groth16</module>
    <module>cuda</module>
    <module>filecoin</module>
    <module>engine</module>
    <module>client</module>
    <module>server</module>
    <module>bridges</module>
    <module>command</module>
    <module>fetch</module>
    <module>bench</module>
    <module>cli</module>
    <module>benchmarks</module>
    <module>checks</module>
  </modules>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The version that grpc-netty brings. -->
    <netty.version>4.2.17.Final</netty.version>
    <protobuf.version>4.36.2</protobuf.version>
    <!-- The scripts of a checkout pass the real one. -->
    <cuzk4j.commit>unknown</cuzk4j.commit>
    <!-- Extra options for the JVM that runs the tests. -->
    <test.jvm/>
    <!-- So that -Dtest may name a class of one module, while the modules below it are built too. -->
    <surefire.failIfNoSpecifiedTests>false</surefire.failIfNoSpecifiedTests>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.23.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- UploadTap and RpcServer use grpc-netty's internal classes, and UploadTap the thread on which a tracer is asked for. -->
      <dependency>
        <groupId>io.grpc</groupId>
        <artifactId>grpc-bom</artifactId>
        <version>1.85.1</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- The version that gRPC brings. -->
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.6.0-android</version>
      </dependency>
      <dependency>
        <groupId>org.bouncycastle</groupId>
        <artifactId>bcprov-jdk18on</artifactId>
        <version>1.87</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.20</version>
      </dependency>
      <dependency>
        <groupId>ch.qos.logback</groupId>
        <artifactId>logback-classic</artifactId>
        <version>1.6.8</version>
      </dependency>
      <dependency>
        <groupId>com.google.protobuf</groupId>
        <artifactId>protobuf-bom</artifactId>
        <version>${protobuf.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.netty</groupId>
        <artifactId>netty-bom</artifactId>
        <version>${netty.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>io.prometheus</groupId>
        <artifactId>prometheus-metrics-bom</artifactId>
        <version>1.10.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.xerial</groupId>
        <artifactId>sqlite-jdbc</artifactId>
        <version>3.55.0.0</version>
      </dependency>
      <dependency>
        <groupId>info.picocli</groupId>
        <artifactId>picocli</artifactId>
        <version>4.7.7</version>
      </dependency>
      <dependency>
        <groupId>com.squareup.okhttp3</groupId>
        <artifactId>okhttp-jvm</artifactId>
        <version>5.5.1</version>
      </dependency>
      <dependency>
        <groupId>ch.qos.logback</groupId>
        <artifactId>logback-core</artifactId>
        <version>1.6.8</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>cuzk4j-${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -Xmx3g ${test.jvm}</argLine>
          <systemPropertyVariables>
            <cuzk4j.root>${maven.multiModuleProjectDirectory}</cuzk4j.root>
          </systemPropertyVariables>
          <!-- The daemons that tests start keep their history out of the user's. -->
          <environmentVariables>
            <XDG_STATE_HOME>${project.build.directory}/state</XDG_STATE_HOME>
          </environmentVariables>
          <!-- Tests speak only to their own servers, and at the log level that they choose. -->
          <excludedEnvironmentVariables>http_proxy,https_proxy,HTTPS_PROXY,all_proxy,ALL_PROXY,IPFS_GATEWAY,RUST_LOG,STATE_DIRECTORY</excludedEnvironmentVariables>
        </configuration>
      </plugin>
      <!-- dependency:analyze-only fails for a library that a module imports without declaring it. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <failOnWarning>true</failOnWarning>
          <ignoreAllNonTestScoped>true</ignoreAllNonTestScoped>
          <ignoredUnusedDeclaredDependencies>*</ignoredUnusedDeclaredDependencies>
          <!-- Our own modules reach each other as docs/architecture.md draws it, and junit-jupiter stands for its parts. -->
          <ignoredUsedUndeclaredDependencies>cuzk4j,org.junit.*</ignoredUsedUndeclaredDependencies>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The fast subset of bin/test. -->
    <profile>
      <id>fast</id>
      <properties>
        <excludedGroups>slow</excludedGroups>
        <test.jvm>-XX:+UseSerialGC -Dsimulation.seeds=100</test.jvm>
      </properties>
    </profile>
    <!-- Error Prone and NullAway on sources and tests, with every warning an error. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <compilerArgs>
                <arg>-Werror</arg>
                <arg>-Xlint:all,-restricted,-serial,-processing,-try,-classfile,-path</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.* -Xep:ArrayRecordComponent:OFF -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=cuzk4j -XepOpt:NullAway:JSpecifyMode=true -XepOpt:NullAway:ExcludedFieldAnnotations=org.junit.jupiter.api.io.TempDir,picocli.CommandLine.Spec,picocli.CommandLine.Mixin,picocli.CommandLine.Parameters,picocli.CommandLine.ParentCommand</arg>
              </compilerArgs>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.53.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
