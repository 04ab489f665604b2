<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-espalier">
    <comment>Espalier project</comment>
    <sub-class-of type="application/json"/>
    <icon name="espalier"/>
    <glob pattern="*.espalier"/>
  </mime-type>
</mime-info>
