"""A tiling's pieces and tray as things to cut or print, in millimeters."""
