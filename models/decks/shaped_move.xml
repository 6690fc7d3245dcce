<!-- For gantry_crane.lua: half of the acceleration waits for half a swing of the 4 m rope, pi sqrt(4 / g). -->
<Command>
  <Reference_Array id="102" type="IC" num_element="4">0.25 6 0.5 2.0064</Reference_Array>
  <Simulate analysis_type="Transient" end_time="24" print_interval="0.05"/>
</Command>
