from learnscope.cli.main import main

main()
