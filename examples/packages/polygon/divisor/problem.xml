<?xml version="1.0" encoding="utf-8" standalone="no"?>
<!-- Given a composite n, print any divisor of it other than 1 and n. -->
<problem revision="1" short-name="divisor">
    <names>
        <name language="english" value="Any Divisor"/>
    </names>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>2000</time-limit>
            <memory-limit>268435456</memory-limit>
            <test-count>3</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test method="manual" sample="true"/>
                <test cmd="product 30" method="generated"/>
                <test cmd="product 30000" method="generated"/>
            </tests>
        </testset>
    </judging>
    <files>
        <resources>
            <file path="files/bounds.h" type="h.g++"/>
        </resources>
        <executables>
            <executable>
                <source path="files/product.cpp" type="cpp.g++17"/>
            </executable>
        </executables>
    </files>
    <assets>
        <checker type="testlib">
            <source path="check.cpp" type="cpp.g++17"/>
        </checker>
        <validators>
            <validator>
                <source path="files/validator.cpp" type="cpp.g++17"/>
            </validator>
        </validators>
        <solutions>
            <solution tag="accepted">
                <source path="solutions/largest.cpp" type="cpp.g++17"/>
            </solution>
            <solution tag="main">
                <source path="solutions/smallest.cpp" type="cpp.g++17"/>
            </solution>
            <solution tag="wrong-answer">
                <source path="solutions/two.cpp" type="cpp.g++17"/>
            </solution>
        </solutions>
    </assets>
</problem>
