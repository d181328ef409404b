<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="embedverify" tests="11" failures="1" errors="0" skipped="3">
  <testsuite name="embedverify" tests="11" failures="1" errors="0" skipped="3">
    <testcase name="concentration/distances (reviews)" classname="embedverify.theorems">
      <system-out>error (99%) 0.600, tolerance 1.00, margin +0.400</system-out>
    </testcase>
    <testcase name="concentration/law" classname="embedverify.fit of the theory">
      <system-out>error (99%) 0.052 [0.034, 0.070], tolerance 0.100, margin +0.048</system-out>
    </testcase>
    <testcase name="concentration/tau" classname="embedverify.fit of the theory">
      <skipped message="FAIL: class reviews has the widest distances; try --standardize">FAIL: class reviews has the widest distances; try --standardize&#xA;measured 0.450, error (99%) 0.450 [0.420, 0.480], tolerance 0.300, margin -0.150</skipped>
      <system-out>measured 0.450, error (99%) 0.450 [0.420, 0.480], tolerance 0.300, margin -0.150</system-out>
    </testcase>
    <testcase name="lssvm/asymptotic" classname="embedverify.fit of the theory">
      <skipped message="INCONCLUSIVE: about 4000 rows would settle it">INCONCLUSIVE: about 4000 rows would settle it&#xA;measured 90.0%, expected 94.0%, error (99%) 4.0 pt [2.0, 6.0], tolerance 5.0 pt, margin +1.0</skipped>
      <system-out>measured 90.0%, expected 94.0%, error (99%) 4.0 pt [2.0, 6.0], tolerance 5.0 pt, margin +1.0</system-out>
    </testcase>
    <testcase name="lssvm/twin" classname="embedverify.fit of the theory">
      <skipped message="SKIPPED: it needs two classes; give --labels">SKIPPED: it needs two classes; give --labels</skipped>
    </testcase>
    <testcase name="concentration/distances (a control whose name is too long to share a line with its figures, however few)" classname="embedverify.controls">
      <system-out>error (99%) 7.00, tolerance 1.00, margin -6.00</system-out>
    </testcase>
    <testcase name="accuracy" classname="embedverify.baseline">
      <failure message="WORSE: fell from 97.0% to 90.0%; check that rows and labels still line up, and what was cut or rounded">WORSE: fell from 97.0% to 90.0%; check that rows and labels still line up, and what was cut or rounded&#xA;before 97.0%, after 90.0%, allowed 1.0 pt, change -7.0 pt, detectable 4.0 pt</failure>
      <system-out>before 97.0%, after 90.0%, allowed 1.0 pt, change -7.0 pt, detectable 4.0 pt</system-out>
    </testcase>
    <testcase name="concentration/law" classname="embedverify.baseline">
      <system-out>before 0.052, after 0.052, allowed 0.050, change +0.000, detectable 0.050</system-out>
    </testcase>
    <testcase name="concentration/tau" classname="embedverify.baseline">
      <system-out>before 0.450, after 0.450, allowed 0.060, change +0.000, detectable 0.060</system-out>
    </testcase>
    <testcase name="lssvm/asymptotic" classname="embedverify.baseline">
      <system-out>before 4.0 pt, after 4.0 pt, allowed 2.5 pt, change +0.0 pt, detectable 4.0 pt</system-out>
    </testcase>
    <testcase name="concentration/distances (reviews)" classname="embedverify.baseline">
      <system-out>before 0.600, after 0.600, allowed 0.400, change +0.000, detectable 0.400</system-out>
    </testcase>
    <system-out>Cause: none of the known causes fits, and no row stands out&#xA;reviews, 3 × 2, 2 classes (reviews: 2, other: 1)&#xA;seed 7, --standardize&#xA;accuracy: value 90.0%, interval (99%) [88.0, 92.0]&#xA;tau: value 0.005&#xA;</system-out>
    <system-err>reviews: 3 rows are left out</system-err>
  </testsuite>
</testsuites>
