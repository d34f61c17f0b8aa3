<#
.SYNOPSIS
Runs q2jump servers, one a port. The launcher is jumpctl.exe, which this calls.
.DESCRIPTION
server.ps1 [PORT]               run a server in this window
server.ps1 start [PORT...]      run these servers in the background, or all that ran before
server.ps1 stop [PORT...]       stop these servers, or all
server.ps1 restart [PORT...]    restart them; with -WhenEmpty, each once nobody is on it
server.ps1 list                 show every port's state
server.ps1 send PORT COMMAND    type at a server's console

The port is 27910 unless given. The engine is the one that -Engine or Q2_ENGINE names, or else q2proded.exe or
q2ded.exe in the Quake 2 folder. -Bind is 127.0.0.1 unless given; 0.0.0.0 lets everyone in.
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    [string]$Bind,
    [string]$Map,
    [string]$Engine,
    [switch]$WhenEmpty,
    [Parameter(ValueFromRemainingArguments)][string[]]$Words = @()
)
$ErrorActionPreference = 'Stop'
$options = @()
if ($Bind) { $options += '--bind', $Bind }
if ($Map) { $options += '--map', $Map }
if ($Engine) { $options += '--engine', $Engine }
if ($WhenEmpty) { $options += '--when-empty' }
& (Join-Path $PSScriptRoot 'jumpctl') server @options @Words
exit $LASTEXITCODE
