# Stock Tomcat, started in its own folder. Each application is a sandbox of its own, with its JSPs and copies.
version: 1
trusted: [bin, lib]
sandboxes:
  apps:
    locations: ["webapps/*"]
    separate: true
    files: {temporary: allow}
libraries:
  # Jasper compiles a page when an application first forwards to it.
  - packages: [org.apache.jasper.JspCompilationContext, org.apache.jasper.compiler]
    files: {read: [lib, bin], write: [work]}
