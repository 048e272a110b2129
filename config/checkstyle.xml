<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
        "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout is the formatter's job; these rules are about what it cannot see. -->
<module name="Checker">
    <module name="TreeWalker">
        <module name="AvoidStarImport"/>
        <module name="UnusedImports"/>
        <module name="RedundantImport"/>
        <module name="IllegalImport">
            <property name="illegalClasses" value="org.springframework.lang.Nullable, org.junit.Assert"/>
        </module>
        <module name="NeedBraces"/>
        <module name="EmptyCatchBlock"/>
        <module name="EmptyStatement"/>
        <module name="EqualsHashCode"/>
        <module name="FallThrough"/>
        <module name="ModifierOrder"/>
        <module name="OneTopLevelClass"/>
        <module name="OneStatementPerLine"/>
        <module name="SimplifyBooleanExpression"/>
        <module name="SimplifyBooleanReturn"/>
        <module name="StringLiteralEquality"/>
        <module name="UnusedLocalVariable"/>
        <module name="UpperEll"/>
        <module name="PackageName"/>
        <module name="TypeName"/>
        <module name="LocalVariableName"/>
        <module name="MissingJavadocType"/>
        <module name="TodoComment">
            <property name="format" value="TODO|FIXME"/>
        </module>
        <module name="SuppressionXpathSingleFilter">
            <property name="files" value="[\\/]src[\\/]test[\\/]"/>
            <property name="checks" value="MissingJavadocType"/>
        </module>
    </module>
</module>
