<tileset name="land" tilewidth="16" tileheight="16" columns="2" margin="0" spacing="0">
 <tileoffset x="0" y="2"/>
 <image source="land.png" trans="ff00ff"/>
 <tile id="1" type="well">
  <objectgroup><object id="1" x="2" y="4" width="8" height="6"><ellipse/></object></objectgroup>
  <animation><frame tileid="0" duration="100"/><frame tileid="1" duration="250"/></animation>
 </tile>
</tileset>
