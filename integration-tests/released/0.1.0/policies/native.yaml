version: 1
supervise:
  locations: [target/classes]
  packages: [org.library]
  except: [de.student.Helper]
  privileged: [io.host.Storage]
commands:
  allow:
    - [touch, "*"]
    - [mkdir, -p, "**"]
    - [./tool.sh, "*"]
  executables: [/usr/bin, /bin]
  environment: [LANG]
files:
  read: ["${PROJECT_ROOT}/data", "${java.home}/release", "${user.home}/notes.txt"]
  write: [out, "${java.io.tmpdir}"]
  deny: [data/answers.txt]
network:
  connect: ["localhost:*", "*.example.test:*"]
  listen: ["127.0.0.1:*", "127.0.0.2:*", "127.0.0.3:*", "unix:out/allowed.sock"]
threads:
  max: 2
  allow: ["de.student.Att*"]
  deny: [de.student.Attempts$Legacy]
exit: deny
native-code: deny
reflection: deny
timeout: 1m 30s
