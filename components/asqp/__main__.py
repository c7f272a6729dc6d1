from asqp.cli import main

main()
