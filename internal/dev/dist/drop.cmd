@echo off
rem Drop files or folders on this script. Keep its name, and keep it beside kdump.exe.
rem   extract.cmd  stage.pac to stage\, and the folder raw\ to raw_extracted\
rem   pack.cmd     stage\ over stage.pac, and raw_extracted\ to raw_packed\

rem Explorer quotes only the names that have a space, so cmd.exe cuts the others
rem at an ampersand. kdump reads them from the whole command line.
setlocal EnableDelayedExpansion
set "KDUMP_DROP=!CMDCMDLINE!"
set "rest=!KDUMP_DROP:\extract.cmd=!"
set "rest=!rest:\pack.cmd=!"
if "!rest!"=="!KDUMP_DROP!" set "KDUMP_DROP="
setlocal DisableDelayedExpansion
"%~dp0kdump.exe" drop "%~n0" -- %*
set "status=%ERRORLEVEL%"
if not defined KDUMP_DROP exit /b %status%

rem Keep the window open, then end cmd.exe before it takes the rest of a cut name for a command.
pause
exit %status%
