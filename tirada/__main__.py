from tirada.cli import main

raise SystemExit(main())
