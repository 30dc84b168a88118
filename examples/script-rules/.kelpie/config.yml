version: 1
inherit: false # the rules at the top of kelpie's checkout are not this project's
