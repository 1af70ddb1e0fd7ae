from dlsym.cli.app import main

main()
