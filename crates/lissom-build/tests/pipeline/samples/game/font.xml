<?xml version="1.0"?>
<font><common lineHeight="12" base="9"/><pages><page id="0" file="land.png"/></pages><chars>
<char id="65" x="0" y="0" width="8" height="9" xoffset="0" yoffset="1" xadvance="10" page="0"/>
</chars><kernings><kerning first="65" second="65" amount="-2"/></kernings></font>
