from leadscrawl.cli.main import main

main()
