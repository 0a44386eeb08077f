<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="Hamlet" tilewidth="16" tileheight="16" tilecount="176" columns="16">
 <image source="hamlet.png" width="256" height="176"/>
 <tile id="0" type="grass"/>
 <tile id="1" type="grass"/>
 <tile id="2" type="grass"/>
 <tile id="3" type="grass"/>
 <tile id="4" type="grass"/>
 <tile id="5" type="lane"/>
 <tile id="6" type="lane"/>
 <tile id="7" type="lane"/>
 <tile id="8" type="lane"/>
 <tile id="9" type="lane"/>
 <tile id="10" type="lane"/>
 <tile id="11" type="lane"/>
 <tile id="12" type="lane"/>
 <tile id="13" type="lane"/>
 <tile id="14" type="lane"/>
 <tile id="15" type="lane"/>
 <tile id="16" type="lane"/>
 <tile id="17" type="lane"/>
 <tile id="18" type="lane"/>
 <tile id="19" type="lane"/>
 <tile id="20" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="6" y="9" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="21" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="9" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="22" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="9" width="16" height="7"/>
  </objectgroup>
 </tile>
 <tile id="23" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="5" y="0" width="11" height="10"/>
  </objectgroup>
 </tile>
 <tile id="24" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="5" y="0" width="11" height="16"/>
  </objectgroup>
 </tile>
 <tile id="25" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="26" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="10" height="10"/>
  </objectgroup>
 </tile>
 <tile id="27" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="10" height="16"/>
  </objectgroup>
 </tile>
 <tile id="28" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="29" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="10"/>
  </objectgroup>
 </tile>
 <tile id="30" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="31" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="32" type="water">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="33" type="house"/>
 <tile id="34" type="house"/>
 <tile id="35" type="house"/>
 <tile id="36" type="house"/>
 <tile id="37" type="house"/>
 <tile id="38" type="house"/>
 <tile id="39" type="house"/>
 <tile id="40" type="house"/>
 <tile id="41" type="house"/>
 <tile id="42" type="house"/>
 <tile id="43" type="house"/>
 <tile id="44" type="house"/>
 <tile id="45" type="field"/>
 <tile id="46" type="field"/>
 <tile id="47" type="field"/>
 <tile id="48" type="tree"/>
 <tile id="49" type="house"/>
 <tile id="50" type="house"/>
 <tile id="51" type="house"/>
 <tile id="52" type="house"/>
 <tile id="53" type="house"/>
 <tile id="54" type="house"/>
 <tile id="55" type="house"/>
 <tile id="56" type="house"/>
 <tile id="57" type="house"/>
 <tile id="58" type="house"/>
 <tile id="59" type="house"/>
 <tile id="60" type="house"/>
 <tile id="61" type="field"/>
 <tile id="62" type="field"/>
 <tile id="63" type="field"/>
 <tile id="64" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="65" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="66" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="67" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="68" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="69" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="70" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="71" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="72" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="73" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="74" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="75" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="76" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="77" type="field"/>
 <tile id="78" type="field"/>
 <tile id="79" type="field"/>
 <tile id="80" type="gate"/>
 <tile id="81" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="16"/>
  </objectgroup>
 </tile>
 <tile id="82" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="83" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="84" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="85" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="16"/>
  </objectgroup>
 </tile>
 <tile id="86" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="87" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="88" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="89" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="90" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="91" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="92" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="93" type="field"/>
 <tile id="94" type="field"/>
 <tile id="95" type="field"/>
 <tile id="96" type="crop"/>
 <tile id="97" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="98" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="99" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="100" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="101" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="102" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="6" y="2" width="10" height="14"/>
  </objectgroup>
 </tile>
 <tile id="103" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="2" width="16" height="10"/>
  </objectgroup>
 </tile>
 <tile id="104" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="2" width="10" height="14"/>
  </objectgroup>
 </tile>
 <tile id="105" type="tree"/>
 <tile id="106" type="tree"/>
 <tile id="107" type="tree"/>
 <tile id="108" type="crop"/>
 <tile id="109" type="field"/>
 <tile id="110" type="field"/>
 <tile id="111" type="field"/>
 <tile id="112" type="house"/>
 <tile id="113" type="house"/>
 <tile id="114" type="house"/>
 <tile id="115" type="house"/>
 <tile id="116" type="house"/>
 <tile id="117" type="house"/>
 <tile id="118" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="6" y="0" width="4" height="16"/>
  </objectgroup>
 </tile>
 <tile id="120" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="6" y="0" width="4" height="16"/>
  </objectgroup>
 </tile>
 <tile id="121" type="tree"/>
 <tile id="122" type="tree"/>
 <tile id="123" type="tree"/>
 <tile id="124" type="crop"/>
 <tile id="125" type="field"/>
 <tile id="126" type="field"/>
 <tile id="127" type="field"/>
 <tile id="128" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="129" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="130" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="131" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="132" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="133" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="15" height="16"/>
  </objectgroup>
 </tile>
 <tile id="134" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="6" y="0" width="10" height="12"/>
  </objectgroup>
 </tile>
 <tile id="135" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="2" width="16" height="10"/>
  </objectgroup>
 </tile>
 <tile id="136" type="fence">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="10" height="12"/>
  </objectgroup>
 </tile>
 <tile id="137" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="8" y="0" width="8" height="14"/>
  </objectgroup>
 </tile>
 <tile id="138" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="14"/>
  </objectgroup>
 </tile>
 <tile id="139" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="11" height="13"/>
  </objectgroup>
 </tile>
 <tile id="140" type="tree"/>
 <tile id="141" type="tree"/>
 <tile id="142" type="tree"/>
 <tile id="143" type="tree"/>
 <tile id="144" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="145" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="146" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="147" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="4" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="148" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="149" type="house">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="12" height="15"/>
  </objectgroup>
 </tile>
 <tile id="150" type="tree"/>
 <tile id="151" type="tree"/>
 <tile id="152" type="well"/>
 <tile id="153" type="well"/>
 <tile id="154" type="crop"/>
 <tile id="155" type="bush">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="1" width="16" height="13"/>
  </objectgroup>
 </tile>
 <tile id="156" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="15"/>
  </objectgroup>
 </tile>
 <tile id="157" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="158" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="15"/>
  </objectgroup>
 </tile>
 <tile id="159" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="160" type="rock">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="2" y="4" width="12" height="10"/>
  </objectgroup>
 </tile>
 <tile id="161" type="stump">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="3" y="3" width="10" height="11"/>
  </objectgroup>
 </tile>
 <tile id="162" type="barrel">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="2" y="1" width="12" height="14"/>
  </objectgroup>
 </tile>
 <tile id="163" type="hay">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="2" width="14" height="13"/>
  </objectgroup>
 </tile>
 <tile id="164" type="sheep">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="2" width="15" height="10"/>
  </objectgroup>
 </tile>
 <tile id="165" type="lily"/>
 <tile id="166" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="0" width="15" height="15"/>
  </objectgroup>
 </tile>
 <tile id="167" type="tree">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="15"/>
  </objectgroup>
 </tile>
 <tile id="168" type="well">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="5" y="0" width="11" height="15"/>
  </objectgroup>
 </tile>
 <tile id="169" type="well">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="11" height="15"/>
  </objectgroup>
 </tile>
 <tile id="170" type="duck"/>
 <tile id="171" type="sign">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="2" y="2" width="13" height="13"/>
  </objectgroup>
 </tile>
</tileset>
