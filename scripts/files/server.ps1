<#
.SYNOPSIS
Runs q2jump servers, one a port, and restarts one that crashes.
.DESCRIPTION
server.ps1 [PORT]            run a server in this window
server.ps1 start [PORT...]   run servers in windows of their own
server.ps1 stop [PORT...]    stop these servers, or all
server.ps1 list              show every port's state

The port is 27910 unless given. The engine is the one that -Engine or Q2_ENGINE names, or else q2proded.exe or
q2ded.exe in the Quake 2 folder. -Bind is 127.0.0.1 unless given; 0.0.0.0 lets everyone in.
#>
[CmdletBinding(PositionalBinding = $false)]
param(
    [string]$Bind = '127.0.0.1',
    [string]$Map,
    [string]$Engine = $env:Q2_ENGINE,
    [Parameter(ValueFromRemainingArguments)][string[]]$Words = @()
)
$ErrorActionPreference = 'Stop'
$Jump = Split-Path $PSScriptRoot
$Quake = Split-Path $Jump
$OnWindows = $env:OS -eq 'Windows_NT'
$LongestPause = 60

function Stop-Launcher($Message) {
    [Console]::Error.WriteLine($Message)
    exit 1
}

function Find-Engine {
    $candidates = if ($Engine) { $Engine } else { 'q2proded64.exe', 'q2proded.exe', 'q2ded.exe' | ForEach-Object { Join-Path $Quake $_ } }
    $found = $candidates | Where-Object { Test-Path -LiteralPath $_ -PathType Leaf } | Select-Object -First 1
    if (-not $found) { Stop-Launcher "No Quake 2 server was found: put q2proded.exe or q2ded.exe in $Quake, or name one with -Engine." }
    (Resolve-Path -LiteralPath $found).Path
}

function Assert-Free($Port) {
    $address = $null
    if (-not [Net.IPAddress]::TryParse($Bind, [ref]$address)) {
        Stop-Launcher "`"$Bind`" is not an IP address: give -Bind one such as 127.0.0.1, or 0.0.0.0 for all."
    }
    if (Test-Running $Port) { Stop-Launcher "Port $Port is in use by a server in ${Jump}: stop it, or choose another port." }
    $socket = [Net.Sockets.Socket]::new($address.AddressFamily, 'Dgram', 'Udp')
    try { $socket.Bind([Net.IPEndPoint]::new($address, $Port)) }
    catch {
        switch ($_.Exception.GetBaseException().SocketErrorCode) {
            AddressAlreadyInUse { Stop-Launcher "Port $Port is in use on ${Bind}: stop the program that holds it, or choose another port." }
            AddressNotAvailable { Stop-Launcher "$Bind is not an address of this machine: give -Bind one of its own, or 0.0.0.0 for all." }
            default { Stop-Launcher "Port $Port is not allowed on this machine: choose another, from 1024 up." }
        }
    }
    finally { $socket.Close() }
}

# A running launcher holds its port's lock file open.
function Test-Running($Port) {
    $lock = Join-Path $Jump "$Port/launcher.lock"
    if (-not (Test-Path -LiteralPath $lock)) { return $false }
    try { [IO.File]::Open($lock, 'Open', 'Read', 'None').Close(); $false } catch [IO.IOException] { $true }
}

function Get-KnownPorts {
    Get-ChildItem -LiteralPath $Jump -Directory | Where-Object { Test-Path -LiteralPath (Join-Path $_.FullName 'launcher.lock') } |
        ForEach-Object { [int]$_.Name } | Sort-Object
}

function Get-FirstMap($Port) {
    if ($Map) { return $Map }
    $listed = Get-Content -LiteralPath (Join-Path $Jump "$Port/maplist.ini") -ErrorAction SilentlyContinue |
        ForEach-Object { (-split $_)[0] } | Where-Object { $_ -match '^[^\\/:*?"<>|]+$' } |
        Where-Object { Test-Path -LiteralPath (Join-Path $Jump "maps/$_.bsp") } | Select-Object -First 1
    if ($listed) { $listed } else { 'firstleap' }
}

function Add-Link($Path, $Target) {
    if ((Test-Path -LiteralPath $Target) -and -not (Test-Path -LiteralPath $Path)) {
        $kind = if ($OnWindows) { 'Junction' } else { 'SymbolicLink' }
        $null = New-Item -ItemType $kind -Path $Path -Value $Target
    }
}

# Yamagi lets any client download any file in a subfolder of the mod's folder, the ports' databases and tokens
# included. So the engine gets a Quake 2 folder of its own, with everything but those.
function Update-View($Port, $Program) {
    $view = Join-Path $Jump "$Port/engine"
    $mod = (New-Item -ItemType Directory -Force -Path (Join-Path $view 'jump')).FullName
    Add-Link (Join-Path $view 'baseq2') (Join-Path $Quake 'baseq2')
    foreach ($name in 'env', 'maps', 'models', 'music', 'pics', 'players', 'sound', 'sprites', 'textures') {
        Add-Link (Join-Path $mod $name) (Join-Path $Jump $name)
    }
    Get-ChildItem -LiteralPath $Jump -File | Where-Object Extension -in '.cfg', '.dll', '.so', '.pak', '.pkz', '.pk3' |
        Copy-Item -Destination $mod -Force
    Copy-Item -LiteralPath $Program -Destination $view -Force
    $settings = "set jump_dir `"$($Jump -replace '\\', '/')`"", 'exec server.cfg'
    $own = Join-Path $Jump "$Port/server.cfg"
    if (Test-Path -LiteralPath $own) {
        Copy-Item -LiteralPath $own -Destination (Join-Path $mod 'port.cfg') -Force
        $settings += 'exec port.cfg'
    }
    [IO.File]::WriteAllLines((Join-Path $mod 'launcher.cfg'), [string[]]$settings)
    $view
}

function Start-Engine($Port, $Program, $FirstMap) {
    $view = Update-View $Port $Program
    $name = Split-Path $Program -Leaf
    $network = if ($name -notmatch 'q2pro') { "-portable -datadir . +set ip $Bind +set port $Port" }
    elseif ($Bind -match ':') { "+set homedir . +set net_port $Port +set net_ip 127.0.0.1 +set net_ip6 $Bind +set net_enable_ipv6 2" }
    else { "+set homedir . +set net_port $Port +set net_ip $Bind +set net_enable_ipv6 0" }
    $start = [Diagnostics.ProcessStartInfo]::new((Join-Path $view $name))
    $start.Arguments = "$network +set game jump +set deathmatch 1 +set public 0 +exec launcher.cfg +map $FirstMap"
    $start.WorkingDirectory = $view
    $start.UseShellExecute = $false
    [Diagnostics.Process]::Start($start)
}

function Invoke-Server($Port) {
    Assert-Free $Port
    $program = Find-Engine
    $folder = (New-Item -ItemType Directory -Force -Path (Join-Path $Jump $Port)).FullName
    $config = Join-Path $Jump 'server.cfg'
    if (-not (Test-Path -LiteralPath $config)) { Copy-Item -LiteralPath (Join-Path $Jump 'server.example.cfg') -Destination $config }
    $stopRequest = Join-Path $folder 'stop'
    Remove-Item -LiteralPath $stopRequest -ErrorAction SilentlyContinue
    $lock = [IO.File]::Open((Join-Path $folder 'launcher.lock'), 'OpenOrCreate', 'Write', 'None')
    $delay = 1
    $process = $null
    # The game writes "restart [MAP]" there when Q2PRO ends to be recycled.
    $note = $env:JUMP_LAUNCHER_NOTE = Join-Path $folder 'engine/note'
    $nextMap = $null
    try {
        Write-Host "q2jump is starting from $Jump. In Quake 2's console, type: connect $($Bind -replace '^0.0.0.0$', [Net.Dns]::GetHostName()):$Port"
        while (-not (Test-Path -LiteralPath $stopRequest)) {
            $age = [Diagnostics.Stopwatch]::StartNew()
            Remove-Item -LiteralPath $note -ErrorAction SilentlyContinue
            $process = Start-Engine $Port $program $(if ($nextMap) { $nextMap } else { Get-FirstMap $Port })
            while (-not $process.WaitForExit(250)) { if (Test-Path -LiteralPath $stopRequest) { return } }
            $word, $nextMap = -split "$(Get-Content -LiteralPath $note -ErrorAction SilentlyContinue)"
            if ($word -eq 'restart') { continue }
            if ($process.ExitCode -eq 0) { return }
            if ($age.Elapsed.TotalSeconds -ge $LongestPause) { $delay = 1 }
            Write-Host "The server on port $Port ended with status $($process.ExitCode); restarting it in $delay s."
            for ($left = $delay; $left -gt 0 -and -not (Test-Path -LiteralPath $stopRequest); $left--) { Start-Sleep 1 }
            $delay = [Math]::Min(2 * $delay, $LongestPause)
        }
    }
    finally {
        # Windows has no gentler signal for a console program. Every announced time is on disk already.
        if ($process -and -not $process.HasExited) { $process.Kill(); $process.WaitForExit() }
        $lock.Close()
    }
}

function Start-Server($Port) {
    Assert-Free $Port
    $arguments = "-NoProfile -ExecutionPolicy Bypass -File `"$PSCommandPath`" $Port -Bind $Bind -Engine `"$(Find-Engine)`""
    if ($Map) { $arguments += " -Map `"$Map`"" }
    $launcher = Start-Process (Get-Process -Id $PID).Path $arguments -PassThru
    $lock = Join-Path $Jump "$Port/launcher.lock"
    do {
        Start-Sleep 1
        if ($launcher.HasExited) { Stop-Launcher "The server on port $Port did not start: run `"server.ps1 $Port`" to see why." }
    } until (Test-Running $Port)
    Write-Host "Started port $Port; its data is in $(Split-Path $lock)."
}

function Stop-Server($Port) {
    if (-not (Test-Running $Port)) { return Write-Host "Port $Port is not running." }
    Set-Content -LiteralPath (Join-Path $Jump "$Port/stop") -Value ''
    while (Test-Running $Port) { Start-Sleep -Milliseconds 200 }
    Write-Host "Stopped port $Port."
}

$action = 'run'
if ($Words -and $Words[0] -in 'run', 'start', 'stop', 'list') { $action, $Words = $Words }
$ports = @($Words | Where-Object { $_ } | ForEach-Object {
        if ($_ -notmatch '^[1-9]\d{0,4}$' -or [int]$_ -gt 65535) { Stop-Launcher "`"$_`" is not a port: give a number from 1024 to 65535." }
        [int]$_
    })
if (-not $ports) { $ports = @(if ($action -in 'run', 'start') { 27910 } else { Get-KnownPorts }) }
if ($action -eq 'run' -and $ports.Count -gt 1) { Stop-Launcher "One window runs one server: use `"server.ps1 start $ports`" for several." }
foreach ($port in $ports) {
    switch ($action) {
        run { Invoke-Server $port }
        start { Start-Server $port }
        stop { Stop-Server $port }
        list { '{0,-6} {1}' -f $port, $(if (Test-Running $port) { 'running' } else { 'stopped' }) }
    }
}
