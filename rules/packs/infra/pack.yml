description: Make what destroys data or changes live systems wait for the person
