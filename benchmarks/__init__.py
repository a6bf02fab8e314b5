"""Generated stores, and memlint's time on them beside its peers'. See docs/performance.md."""
